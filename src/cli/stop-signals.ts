/** Windows has no SIGTERM. There SIGBREAK is Ctrl-Break, and SIGHUP the closing of the console. */
export const STOP_SIGNALS: readonly NodeJS.Signals[] =
  process.platform === "win32" ? ["SIGINT", "SIGBREAK", "SIGHUP"] : ["SIGINT", "SIGTERM"];
