export function passCommands(..._: unknown[]): Record<string, (given: unknown[]) => Promise<void> | void> {
  return {};
}
