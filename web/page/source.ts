// What the page reads out of Prolog text by itself, before or without loading it.

const TOKEN = /0'(?:\\.|''|.)|(['"`])(?:\\[^]|(?!\1)[^\\])*\1|%.*|\/\*[^]*?\*\/|\w+|[-+*/\\^<>=~:.?@#&$]+|\S/g;
const LOADERS = ["[", "consult", "reconsult", "ensure_loaded", "use_module", "load_table", "load_relation", "load_problem", "read_all"];

const tokensOf = (text: string): RegExpExecArray[] => [...text.matchAll(TOKEN)].filter(([token]) => !/^(%|\/\*)/.test(token));

/** The goals at the start of a query that load files, and have no variables. */
export function leadingLoads(query: string): string[] {
  const loads: string[] = [];
  let goal: RegExpExecArray[] = [];
  let depth = 0;
  for (const token of tokensOf(`${query.replace(/^\s*\?-/, "")}\n.`)) {
    const [text] = token;
    if (depth === 0 && (text === "," || text === ".")) {
      const [first, last] = [goal[0], goal.at(-1)];
      if (!first || !last || !LOADERS.includes(first[0])) break;
      loads.push(token.input.slice(first.index, last.index + last[0].length));
      goal = [];
      continue;
    }
    const isOperator = depth === 0 && goal.length > 0 && text !== "(";
    if (isOperator || /^[A-Z_]|^user$/.test(text)) break;
    depth += Number("([{".includes(text)) - Number(")]}".includes(text));
    goal.push(token);
  }
  return loads;
}

/** The queries that follow `?-` in line comments, and then those of SWISH's `<examples>` blocks. */
export function quotedQueries(text: string): string[] {
  const inComments = text.matchAll(/^%+ *\?- *((?:.*[^.\s] *\r?\n%){0,20}?.*\.) *\r?$/gm);
  const blocks = Array.from(text.matchAll(/\/\*\*\s*<examples>([^]*?)\*\//g), ([, block = ""]) => block);
  const inBlocks = blocks.flatMap((block) => block.split(/^\s*\?-/m).slice(1)).map(firstClause);
  const queries = [...Array.from(inComments, ([, query = ""]) => query.replace(/\s*\n%+\s*/g, " ")), ...inBlocks];
  return [...new Set(queries)].filter((query) => query !== "");
}

/** On one line, without comments. */
function firstClause(text: string): string {
  let clause = "";
  let end = 0;
  for (const { 0: token, index } of tokensOf(text)) {
    clause += (index > end ? " " : "") + token;
    end = index + token.length;
    if (token === "." && /^(\s|%|$)/.test(text.charAt(end))) break;
  }
  return clause.trim();
}

/** Where comments quote a long answer to a query, which would push the program out of view. */
export function longAnswers(text: string): { from: number; to: number }[] {
  const found = text.matchAll(/^(% \?- (?:.*[^.\n]\n%){0,20}?.*\.)(?:\n% (?!\?-).*){4,}/gm);
  return Array.from(found, ({ 0: whole, 1: query = "", index }) => ({ from: index + query.length, to: index + whole.length }));
}

/** The names that start a clause, which the engine does not know until the text is loaded. */
export function definedNames(text: string): string[] {
  return [...new Set(text.match(/^[a-z]\w*/gm))];
}
