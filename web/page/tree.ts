// A tree or a proof whose branches fold. The style lays it out.

import { button, element } from "./dom.ts";
import type { TreeNode } from "./engine/protocol.ts";
import { READABLE, Viewer } from "./viewer.ts";

/** A tree of more nodes starts with its lower branches folded, until it can be seen whole. */
const SMALL = 16;
/** How many boxes to try, in turn. The root and its children are always shown. */
const BUDGETS = [60, 40, 28, 20, 16, 13, 10, 7, 0];
/** Browsers cannot lay out elements that nest much deeper. */
const DEEPEST = 150;

interface Branch {
  node: TreeNode;
  depth: number;
  children: Branch[];
  /** How many nodes are below it. */
  size: number;
  isOpen: boolean;
}

function branchesOf(nodes: TreeNode[]): Branch[] {
  const branches: Branch[] = [];
  for (const node of nodes) {
    const parent = branches[node.parent ?? -1];
    const branch = { node, depth: parent ? parent.depth + 1 : 0, children: [], size: 0, isOpen: false };
    parent?.children.push(branch);
    branches.push(branch);
  }
  for (const branch of branches.toReversed()) branch.size = branch.children.reduce((sum, child) => sum + child.size + 1, 0);
  return branches;
}

/** Opens the root, and then the highest branches for as long as there is room. */
function openTop(root: Branch, budget: number): void {
  const shown = [root];
  for (const branch of shown) {
    branch.isOpen = branch === root || shown.length + branch.children.length <= budget;
    if (branch.isOpen) shown.push(...branch.children);
  }
}

class TreePicture {
  readonly viewer: Viewer;
  private readonly tree = element("div", { className: "tree" });
  private readonly branches: Branch[];

  constructor(nodes: TreeNode[], label: string, actions: HTMLElement[]) {
    this.branches = branchesOf(nodes);
    const isLarge = nodes.length > SMALL;
    const folding = [button("Unfold all", () => this.draw([Infinity]), { className: "quiet" }), button("Fold", () => this.draw(BUDGETS), { className: "quiet" })];
    this.viewer = new Viewer(this.tree, label, [...(isLarge ? folding : []), ...actions], () => this.tree.querySelector<HTMLElement>(".box") ?? undefined);
  }

  /** Draws as many boxes as the first of the budgets that can be read without panning, or else the last. */
  draw(budgets: number[]): void {
    const { tree, viewer, branches } = this;
    const [root] = branches;
    if (!root) return;
    for (const budget of budgets) {
      branches.forEach((branch) => (branch.isOpen = false));
      openTop(root, budget);
      tree.replaceChildren(this.drawBranch(root));
      const [down = 0, across = 0] = ["down", "across"].map((growth) => ((tree.className = `tree ${growth}`), viewer.zoomToFit));
      // Text is wider than it is high, so a tree that fits neither way is easier to follow across.
      if (down >= READABLE || (down > across && branches.length <= SMALL)) tree.className = "tree down";
      if (Math.max(down, across) >= READABLE) break;
    }
    viewer.fit(READABLE);
  }

  private drawBranch(branch: Branch): HTMLElement {
    const { node, children, size, depth } = branch;
    const folds = children.length > 0 && depth < DEEPEST;
    const box = element(folds ? "button" : "div", { className: children.length > 0 ? "box" : "box leaf" }, element("b", {}, node.text), element("span", {}, node.detail));
    if (node.fill) box.style.background = node.fill;
    const edge = element("div", { className: "edge" }, element("span", {}, node.edge));
    const made = element("div", { className: "branch" }, ...(depth > 0 ? [edge] : []), box);
    if (children.length > 0) box.dataset["hidden"] = `+${size}`;
    if (!folds) return made;
    const update = (): void => {
      box.ariaExpanded = String(branch.isOpen);
      made.querySelector(":scope > .children")?.remove();
      if (branch.isOpen) made.append(element("div", { className: "children" }, ...children.map((child) => this.drawBranch(child))));
    };
    // A button in a dialog's form would otherwise close it.
    box.setAttribute("type", "button");
    box.addEventListener("click", () => {
      branch.isOpen = !branch.isOpen;
      this.viewer.holding(box, update);
    });
    update();
    return made;
  }
}

/** `parent` must be in the page, since the tree is fitted to it. */
export function addTree(parent: HTMLElement, nodes: TreeNode[], label: string, actions: HTMLElement[]): void {
  const picture = new TreePicture(nodes, label, actions);
  parent.append(picture.viewer.root);
  picture.draw(nodes.length > SMALL ? BUDGETS : [Infinity]);
}
