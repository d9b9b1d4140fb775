const causes = new Map([
  ["ENOENT", "there is no such file or folder"],
  ["ENOTDIR", "a part of its path is not a folder"],
  ["EISDIR", "it is a folder"],
  ["EACCES", "permission is denied"],
  [
    "EPERM",
    process.platform === "win32" ? "permission is denied, or another program has it open" : "it is not permitted",
  ],
  ["EBUSY", "another program has it open"],
  ["EROFS", "the disk is read-only"],
  ["ENAMETOOLONG", "its name is too long"],
  ["ENOSPC", "the disk is full"],
  ["EDQUOT", "the disk quota is used up"],
  ["EFBIG", "it would be larger than a file may be there"],
  ["Z_BUF_ERROR", "the gzip file is cut short"],
  ["Z_DATA_ERROR", "it is not a gzip file, or is damaged"],
]);

/** Whether the operating system or zlib raised `error`. */
export function isFileError(error: unknown): error is NodeJS.ErrnoException {
  return error instanceof Error && "errno" in error;
}

export function causeOf(error: NodeJS.ErrnoException): string {
  return causes.get(error.code ?? "") ?? error.message;
}

export function whyUnwritable(error: NodeJS.ErrnoException): string {
  return error.code === "ENOENT" ? "its folder does not exist" : causeOf(error);
}
