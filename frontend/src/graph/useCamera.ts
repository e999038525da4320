import { type PointerEvent, useEffect, useEffectEvent, useLayoutEffect, useRef, useState } from "react";
import type { Layout, Point } from "./layout";

/** The point of the layout that is in the middle of the picture, the scale, and how much more than that its height is scaled. */
type View = Point & { scale: number; stretch: number };

const margin = 48;
const mostStretch = 1.4;
const dragSlop = 4;
const clampScale = (scale: number) => Math.max(0.15, Math.min(6, scale));

function fitted(layout: Layout, size: Point): View {
  const range = (axis: keyof Point) => {
    const values = [...layout.values()].map((point) => point[axis]);
    const [low, high] = [Math.min(...values), Math.max(...values)];
    return { middle: (low + high) / 2, scale: (size[axis] - 2 * margin) / Math.max(high - low, 1) };
  };
  const [x, y] = [range("x"), range("y")];
  const tighter = Math.min(x.scale, y.scale, 1.6);
  // A round layout is stretched a little to fill a frame that is not square.
  const [across, down] = [Math.min(x.scale, mostStretch * tighter), Math.min(y.scale, mostStretch * tighter)];
  return { x: x.middle, y: y.middle, scale: clampScale(across), stretch: tighter > 0 ? down / across : 1 };
}

/** Pans by dragging and zooms by the wheel. Until the user does either, the whole layout is kept in view. */
export function useCamera(layout: Layout) {
  const frame = useRef<HTMLDivElement>(null);
  const [size, setSize] = useState<Point>({ x: 0, y: 0 });
  const [chosen, setView] = useState<View>();
  const view = chosen ?? fitted(layout, size);
  const drag = useRef<{ from: Point; view: View; moved: boolean }>(undefined);

  useLayoutEffect(() => {
    const element = frame.current;
    if (!element) return;
    const measure = () => setSize({ x: element.clientWidth, y: element.clientHeight });
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    measure();
    return () => observer.disconnect();
  }, []);

  /** The point at `around`, in pixels from the middle, stays where it is. */
  const zoom = (factor: number, around: Point = { x: 0, y: 0 }) =>
    setView((last = view) => {
      const scale = clampScale(last.scale * factor);
      const shift = 1 / last.scale - 1 / scale;
      return { ...last, x: last.x + around.x * shift, y: last.y + (around.y * shift) / last.stretch, scale };
    });
  const pan = (by: Point, from = view) =>
    setView({ ...from, x: from.x + by.x / from.scale, y: from.y + by.y / from.scale / from.stretch });
  const project = ({ x, y }: Point) => ({
    x: size.x / 2 + (x - view.x) * view.scale,
    y: size.y / 2 + (y - view.y) * view.scale * view.stretch,
  });

  const onWheel = useEffectEvent((event: WheelEvent) => {
    event.preventDefault();
    const { left, top } = frame.current?.getBoundingClientRect() ?? { left: 0, top: 0 };
    const pixels = event.deltaY * (event.deltaMode ? 20 : 1);
    // A pinch arrives as a wheel with Ctrl, in small steps.
    const factor = Math.exp(-Math.max(-120, Math.min(120, pixels * (event.ctrlKey ? 5 : 1))) / 500);
    zoom(factor, { x: event.clientX - left - size.x / 2, y: event.clientY - top - size.y / 2 });
  });
  useEffect(() => {
    const element = frame.current;
    const listener = (event: WheelEvent) => onWheel(event);
    // React's own listener is passive, and could not keep a pinch from zooming the page.
    element?.addEventListener("wheel", listener, { passive: false });
    return () => element?.removeEventListener("wheel", listener);
  }, []);

  return {
    frame,
    width: size.x,
    zoom,
    pan,
    project,
    fit: () => setView(undefined),
    reveal(point: Point) {
      const { x, y } = project(point);
      if (size.x && (Math.min(x, size.x - x) < margin / 2 || Math.min(y, size.y - y) < margin / 2))
        setView({ ...view, ...point });
    },
    /** Whether the click that is being handled ends a drag. */
    dragged: () => drag.current?.moved ?? false,
    pointer: {
      onPointerDown(event: PointerEvent) {
        drag.current = { from: { x: event.clientX, y: event.clientY }, view, moved: false };
      },
      onPointerMove(event: PointerEvent) {
        if (!drag.current || event.buttons !== 1) return;
        const by = { x: drag.current.from.x - event.clientX, y: drag.current.from.y - event.clientY };
        drag.current.moved ||= Math.hypot(by.x, by.y) > dragSlop;
        if (!drag.current.moved) return;
        event.currentTarget.setPointerCapture(event.pointerId);
        pan(by, drag.current.view);
      },
      onPointerLeave() {
        drag.current = undefined;
      },
    },
  };
}
