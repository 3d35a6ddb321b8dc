export function reproducerCommands(..._: unknown[]): Record<string, (given: unknown[]) => Promise<void> | void> {
  return {};
}
