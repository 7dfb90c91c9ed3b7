// Decides whether a key is meant for the viewer, or for the control that has the focus.

function isMeantForBrowser(event) {
  return event.altKey || event.ctrlKey || event.metaKey;
}

/** `actionFor` gives what a key does, if anything. */
function listenForKeys(actionFor) {
  // A click leaves the focus on a control by the way. Only Tab shows a wish to work it by key.
  let clicked = false;
  addEventListener("pointerdown", () => (clicked = true), true);
  addEventListener("keydown", ({ key }) => (clicked &&= key !== "Tab"), true);

  // Other pages need these keys for scrolling too.
  const scope = isSingleGame ? document : byId("viewer");
  scope.addEventListener("keydown", (event) => {
    const owners = event.key === " " ? "select, #log, button" : "select, #log";
    const action = actionFor(event.key);
    if (!action || isMeantForBrowser(event) || (!clicked && event.target.matches(owners))) return;
    event.preventDefault();
    if (clicked) byId("viewer").focus({ preventScroll: true });
    action();
  });
}
