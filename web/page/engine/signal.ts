// A signal that reaches a worker while it is busy. Such a worker takes no messages, and a page on a
// disk may not share memory with it. But it can ask whether the address of a blob has been revoked.

export function newSignal(): string {
  // Firefox would parse a blob of no type as XML, and log an error.
  return URL.createObjectURL(new Blob(["."], { type: "text/plain" }));
}

export function raise(signal: string): void {
  URL.revokeObjectURL(signal);
}

export function isRaised(signal: string): boolean {
  try {
    const request = new XMLHttpRequest();
    request.open("GET", signal, false);
    request.send();
    return request.status !== 200;
  } catch {
    return true;
  }
}
