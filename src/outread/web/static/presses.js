// What a press means: a double click is one press, and a finger aims before it plays a small cell.

const DOUBLE_TAP_MS = 300;
const FINGER_PX = 30;

/** The server answers between the two clicks of a double click, so the second would play on. */
export function ignoreDoubleClicks(root) {
  let [byFinger, last] = [false, { at: -Infinity }];
  root.addEventListener("pointerdown", (event) => (byFinger = event.pointerType === "touch"), true);
  root.addEventListener("click", filter, true);

  function filter(event) {
    const button = event.target.closest("button");
    // Not every phone counts its taps in `detail`. A key's click has none.
    const isDoubleTap = byFinger && event.detail > 0 && button === last.button && event.timeStamp - last.at < DOUBLE_TAP_MS;
    if (button && !button.matches(".aimed") && (event.detail === 2 || isDoubleTap)) {
      event.stopPropagation();
      event.preventDefault();
    } else last = { button, at: event.timeStamp };
  }
}

/** On cells smaller than a finger, a first tap aims and a second one plays. */
export function aiming(board) {
  let [aimed, byFinger] = [null, false];
  board.addEventListener("pointerdown", (event) => (byFinger = event.pointerType === "touch"));
  board.addEventListener("keydown", () => (byFinger = false));

  function aim(button) {
    aimed?.classList.remove("aimed");
    aimed = button;
    aimed?.classList.add("aimed");
  }

  /** Whether this press on a cell only aims at it. */
  function aims(button, isOpen) {
    aim(isOpen && byFinger && button.offsetWidth < FINGER_PX && button !== aimed ? button : null);
    return aimed !== null;
  }

  return { aims, clear: () => aim(null) };
}
