// Compiles the engine to WebAssembly, with the JavaScript that binds it, into `target/glue`.

import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const TARGET = "wasm32-unknown-unknown";
export const WEB = fileURLToPath(new URL("..", import.meta.url));
const OUTPUT = join(WEB, "target");
export const WASM = join(OUTPUT, "glue", "hornbeam_web_bg.wasm");
/** A file that names the Cargo profile of the latest build. */
export const PROFILE = join(OUTPUT, "glue", "profile");

function run(program: string, ...args: string[]): void {
  if (spawnSync(program, args, { cwd: WEB, stdio: "inherit" }).status !== 0) throw new Error(`${program} failed.`);
}

/** What a program prints, or nothing if it is not there. */
function ask(program: string, ...args: string[]): string | undefined {
  const { status, stdout } = spawnSync(program, args, { cwd: WEB, encoding: "utf8" });
  return status === 0 ? stdout.trim() : undefined;
}

/** The program must have the very version of the crate, and is installed if it has not. */
function wasmBindgen(): string {
  const lock = readFileSync(join(WEB, "..", "Cargo.lock"), "utf8");
  const version = /name = "wasm-bindgen"\s+version = "(.*)"/.exec(lock)?.[1] ?? "";
  const own = join(OUTPUT, "tools", "bin", "wasm-bindgen");
  const found = ["wasm-bindgen", own].find((program) => ask(program, "--version")?.split(" ")[1] === version);
  if (found) return found;
  // It runs for seconds, so it is built in the quickest way: unoptimised, and without TLS.
  const quickly = ["--debug", "--config", "profile.dev.debug=false", "--no-default-features", "--bin", "wasm-bindgen"];
  run("cargo", "install", `wasm-bindgen-cli@=${version}`, ...quickly, "--root", join(OUTPUT, "tools"));
  return own;
}

export function buildEngine(profile: string): Buffer {
  const library = ask("rustc", "--print", "target-libdir", "--target", TARGET);
  if (library === undefined) throw new Error("Rust is not installed. It comes from https://rustup.rs.");
  if (!existsSync(library)) throw new Error(`Rust cannot build WebAssembly yet. Run: rustup target add ${TARGET}`);
  run("cargo", "build", "--locked", "--target", TARGET, "--target-dir", OUTPUT, "--profile", profile);
  const built = join(OUTPUT, TARGET, profile === "dev" ? "debug" : profile, "hornbeam_web.wasm");
  const options = ["--target", "web", "--omit-default-module-path", "--remove-name-section", "--remove-producers-section"];
  run(wasmBindgen(), built, "--out-dir", join(OUTPUT, "glue"), ...options);
  writeFileSync(PROFILE, profile);
  return readFileSync(WASM);
}

/** The crates in the engine, each with its licence. */
export function crates(): string[] {
  const args = ["tree", "--locked", "--target", TARGET, "--edges", "normal,no-proc-macro", "--prefix", "none", "--no-dedupe", "--format", "{p}: {l}"];
  const lines = execFileSync("cargo", args, { cwd: WEB, encoding: "utf8" }).trim().split(/\r?\n/);
  return [...new Set(lines)].filter((line) => !line.startsWith("hornbeam")).toSorted();
}
