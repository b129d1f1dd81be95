// The buttons whose state changes, and the status line under the prompt.

import { part } from "./dom.ts";
import type { Activity } from "./runner.ts";

const STATUS: Record<Activity, string> = {
  idle: "",
  running: "Running…",
  waiting: "There may be more answers.",
  stopping: "Stopping…",
  stuck: "It has not stopped yet. Forcing it loses what was asserted.",
};

/** Without the editor, the answers have the whole width. */
export function showEditor(isShown: boolean): void {
  part("source").hidden = !isShown;
  part("widen").textContent = isShown ? "Hide editor" : "Show editor";
}

export function showActivity(activity: Activity, progress?: string): void {
  const isWaiting = activity === "waiting";
  // A button that is only marked as disabled keeps the keyboard's focus.
  const enable = (id: string, isEnabled: boolean): void => part(id).setAttribute("aria-disabled", String(!isEnabled));
  enable("run", activity === "idle" || isWaiting);
  enable("load", activity === "idle" || isWaiting);
  enable("next", isWaiting);
  enable("all", isWaiting);
  enable("stop", activity !== "idle" && activity !== "stopping");
  document.body.dataset["activity"] = activity;
  const write = (id: string, text: string): void => {
    if (part(id).textContent !== text) part(id).textContent = text;
  };
  write("stop", activity === "stuck" ? "Force stop" : "Stop");
  write("status", STATUS[activity]);
  write("progress", progress ?? "");
}
