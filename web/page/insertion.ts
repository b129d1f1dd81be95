// Several lines that come as one keystroke, as from dictation or a phone keyboard's clipboard.

import { EditorView } from "@codemirror/view";

/** Left to Chromium, they lose line breaks, even ones far from the cursor. */
export const insertsLines = EditorView.domEventHandlers({
  beforeinput({ inputType, data }, view) {
    if (inputType !== "insertText" || !data?.includes("\n") || data === "\n" || view.state.readOnly) return false;
    view.dispatch(view.state.replaceSelection(data), { userEvent: "input.paste", scrollIntoView: true });
    return true;
  },
});
