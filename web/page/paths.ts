// The names of files. A folder is only a part of a name.

/** The way from the root, without `.` and `..`, as the engine names a file. */
export function fullName(path: string): string {
  const parts: string[] = [];
  for (const part of path.split("/")) {
    if (part === "..") parts.pop();
    else if (part !== "" && part !== ".") parts.push(part);
  }
  return parts.join("/");
}

/** The file that a program means by a path, in the working directory `folder`. */
export function resolve(folder: string, path: string): string {
  return fullName(path.startsWith("/") ? path : folder + path);
}

/** All the folders that a file is in, without their last slashes. */
export function foldersOf(name: string): string[] {
  return Array.from(name.matchAll(/\//g), ({ index }) => name.slice(0, index));
}

export function baseName(name: string): string {
  return name.slice(name.lastIndexOf("/") + 1);
}

/** With its slash, and empty at the root. */
export function folderOf(name: string): string {
  return name.slice(0, name.lastIndexOf("/") + 1);
}

/** The name without its extension, and the extension with its dot. */
export function splitExtension(name: string): [string, string] {
  const extension = /\.[^./]+$/.exec(name)?.[0] ?? "";
  return [name.slice(0, name.length - extension.length), extension];
}

export function quotedAtom(name: string): string {
  return /^[a-z]\w*$/.test(name) ? name : `'${name.replace(/['\\]/g, "\\$&")}'`;
}
