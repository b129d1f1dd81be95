// The queries that a project offers to click.

import { button, element, part } from "./dom.ts";
import { highlighted } from "./language.ts";
import { baseName, quotedAtom, splitExtension } from "./paths.ts";
import { kindOf, tablesOf } from "./projects.ts";
import { quotedQueries } from "./source.ts";
import { hasNumericClass, headingsOf, labelCount } from "./tables.ts";
import type { Workspace } from "./workspace.ts";

const MOST_QUERIES = 30;

const learning = (learner: string, variable: string): string => `learn(${learner}, ${variable}), show(${variable}).`;

function tableQueries(learner: string, rivals: string): string[] {
  return [
    learning(learner, "_Tree"),
    `cross_validate(${learner}, 10, _Report), show(_Report).`,
    `compare_learners([${learner}, ${rivals}], 10, _Report), show(_Report).`,
    learning("auto", "_Model"),
  ];
}

/** A table's last column is the likeliest thing to predict, unless it is a key. Those of few labels come first. */
function databaseQueries(workspace: Workspace, database: string): string[] {
  const tables = tablesOf(workspace, database).map((name) => ({ name, headings: headingsOf(workspace, name) }));
  const isKey = (column: string): boolean => /(^|[ _])id$/i.test(column) || tables.filter(({ headings }) => headings.includes(column)).length > 1;
  const targets = tables.flatMap(({ name, headings }) => {
    const [column, labels] = [headings.at(-1), labelCount(workspace, name)];
    if (column === undefined || labels === undefined || isKey(column)) return [];
    return { labels, target: `${quotedAtom(splitExtension(baseName(name))[0])}:${quotedAtom(column)}` };
  });
  return targets.toSorted((a, b) => a.labels - b.labels || 0).map(({ target }) => learning(`tilde([target(${target})])`, "_Tree"));
}

export function queriesOf(workspace: Workspace, project: string): string[] {
  switch (kindOf(workspace, project)) {
    case "table":
      return hasNumericClass(workspace, project) ? tableQueries("m5", "forest, knn") : tableQueries("c45", "forest, naive_bayes, knn");
    case "aleph":
      return ["induce.", learning("smallest", "_Clauses"), learning("tilde", "_Tree")];
    case "popper":
      return [learning("smallest", "_Clauses")];
    case "database":
      return databaseQueries(workspace, project);
    case "program":
      return quotedQueries(workspace.text(project));
  }
}

export function showQueries(all: string[], run: (query: string) => void): void {
  // The second click of a double click would end the query that the first began.
  const offer = (query: string): HTMLElement => element("li", {}, button(highlighted(query), ({ detail }) => detail < 2 && run(query), { title: query }));
  const queries = all.slice(0, MOST_QUERIES);
  if (part("queries").textContent !== queries.join("")) part("queries").replaceChildren(...queries.map(offer));
}
