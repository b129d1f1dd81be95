// The buttons whose state changes, and the status line under the prompt.

import { part } from "./dom.ts";
import type { Activity } from "./runner.ts";

const STATUS: Record<Activity, string> = {
  idle: "",
  running: "Running…",
  waiting: "There may be more answers.",
  asking: "It waits for you, above.",
  stopping: "Stopping…",
  stuck: "It has not stopped yet. Forcing it loses what was asserted.",
};

export function showActivity(activity: Activity, isTracing: boolean, progress?: string): void {
  const isWaiting = activity === "waiting";
  const isResting = isWaiting || activity === "idle" || activity === "asking";
  // A button that is only marked as disabled keeps the keyboard's focus.
  const enable = (id: string, isEnabled: boolean): void => part(id).setAttribute("aria-disabled", String(!isEnabled));
  ["run", "load", "trace"].forEach((id) => enable(id, isResting));
  enable("next", isWaiting);
  enable("all", isWaiting);
  enable("stop", activity !== "idle" && activity !== "stopping");
  document.body.dataset["activity"] = activity;
  const write = (id: string, text: string): void => {
    if (part(id).textContent !== text) part(id).textContent = text;
  };
  write("stop", activity === "stuck" ? "Force stop" : "Stop");
  part("trace").ariaPressed = String(isTracing);
  write("trace", isTracing ? "Trace is on" : "Trace");
  write("status", STATUS[activity]);
  write("progress", progress ?? "");
}
