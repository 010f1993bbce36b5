import "surefoot/element";

const element = document.body.appendChild(document.createElement("surefoot-playground"));
element.pause();
globalThis.outcome = element.ready.then(() => {
  element.step(30);
  return element.state.character.grounded ? "stands" : "falls";
});
