/** Line icons on a grid of 24, each one SVG path. */

const PATHS = {
  logo: "M8 8a4 4 0 0 1 8 0v7a4 4 0 0 1-8 0zM3 22l18-3",
  tune: "M4 7h8m4 0h4M4 17h4m4 0h8M14 4.5v5M10 14.5v5",
  camera: "M3 7h12v10H3zM15 11l6-3v8l-6-3",
  solver: "M4 20h16M12 20V6M8.5 9.5 12 6l3.5 3.5M12 20l8-8M12 20l-7-5",
  open: "M3 19V5h6l2 3h10v11zM12 16v-5M9.5 13.5 12 11l2.5 2.5",
  edit: "M4 20l1-5L16 4l4 4L9 19zM13.5 6.5l4 4",
  share: "M12 15V3M8 7l4-4 4 4M7 11H5v10h14V11h-2",
  play: "M7 5v14l12-7z",
  pause: "M8 5v14M16 5v14",
  back: "M6 6v12M18 6v12l-8-6z",
  forward: "M18 6v12M6 6v12l8-6z",
  reset: "M5 4v5h5M5 9a8 8 0 1 1-.8 5",
  close: "M6 6l12 12M18 6 6 18",
  check: "M5 13l4.5 4.5L19 7",
  expand: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  plus: "M12 5v14M5 12h14",
  trash: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  undo: "M8 5 4 9l4 4M4 9h10a5 5 0 0 1 0 10h-3",
  redo: "M16 5l4 4-4 4M20 9H10a5 5 0 0 0 0 10h3",
  download: "M12 4v11M8 11l4 4 4-4M5 20h14",
} as const;

export type IconName = keyof typeof PATHS;

const SVG = "http://www.w3.org/2000/svg";

/** A decorative icon: the control that holds it carries the name. */
export function icon(name: IconName): SVGSVGElement {
  const svg = document.createElementNS(SVG, "svg");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("class", "icon");
  svg.setAttribute("aria-hidden", "true");
  const path = document.createElementNS(SVG, "path");
  path.setAttribute("d", PATHS[name]);
  svg.append(path);
  return svg;
}
