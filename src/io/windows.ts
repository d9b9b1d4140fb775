// Where Windows' files differ from those of other systems.
import { chmod, rename } from "node:fs/promises";
import { setTimeout } from "node:timers/promises";

export const IS_WINDOWS = process.platform === "win32";

/** Windows keeps these names for devices, with any extension. */
export const isDeviceName = (name: string): boolean => /^(con|prn|aux|nul|(com|lpt)[\d¹²³]) *(\.|$)/i.test(name);

/** Node would make a file of some of these names, which no other program could then open or remove. */
export const isForbiddenName = (name: string): boolean => isDeviceName(name) || /[<>:"|?*\p{Cc}]|[. ]$/u.test(name);

/** About three seconds in all. */
const WAITS_MS = [10, 20, 50, 100, 200, 400, 800, 1400];

/**
 * Windows refuses to rename while another program has either file open, as virus scanners and indexers do for a
 * moment after each write. It also refuses to replace a read-only file, which the caller has checked that it may.
 */
export async function renameOver(from: string, to: string): Promise<void> {
  for (const wait of IS_WINDOWS ? WAITS_MS : []) {
    try {
      return await rename(from, to);
    } catch (error) {
      if (!["EPERM", "EACCES", "EBUSY"].includes((error as NodeJS.ErrnoException).code ?? "")) throw error;
      await chmod(to, 0o666).catch(() => {});
      await setTimeout(wait);
    }
  }
  await rename(from, to);
}
