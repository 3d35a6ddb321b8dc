export function followTableGenFiles(..._: unknown[]): void {}
