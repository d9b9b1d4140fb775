import { dirname, join } from "node:path";

/** A program of the Python environment that has requirements.txt: that of `LAMINER_TEST_PYTHON`, or the path's. */
export function programOf(name) {
  const python = process.env.LAMINER_TEST_PYTHON;
  return python ? join(dirname(python), name) : name;
}
