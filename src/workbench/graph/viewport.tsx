import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { moveFocus } from '../frame/parts.js';
import type { Box } from './shapes.js';

interface Props {
  readonly width: number;
  readonly height: number;
  /** What to bring into view. */
  readonly focus?: Box;
  readonly children: ComponentChildren;
}

/** A picture opens no smaller than this, at which its labels can still be read. */
const LEGIBLE = 0.85;
/** In pixels. A press that moves less is still a click. */
const LEAST_DRAG = 4;

/** A picture that can be scrolled, dragged and zoomed. */
export function Viewport({ width, height, focus, children }: Props): VNode {
  const holder = useRef<HTMLDivElement>(null);
  const [room, setRoom] = useState({ width: 1, height: 1 });
  const [chosenScale, setScale] = useState<number>();
  const fitting = Math.min(room.width / width, room.height / height, 1);
  const scale = chosenScale ?? Math.max(fitting, LEGIBLE);
  const shownScale = useRef(scale);
  const dragged = useRef(0);
  const zoom = (factor: number): void =>
    setScale(Math.min(Math.max(scale * factor, Math.min(fitting, 0.3)), 2));

  useLayoutEffect(() => {
    const element = holder.current as HTMLElement;
    const observer = new ResizeObserver(() =>
      setRoom({ width: element.offsetWidth - 16, height: element.offsetHeight - 16 }),
    );
    observer.observe(element);
    return () => observer.disconnect();
  }, []);

  // Zooming keeps the middle where it is.
  useLayoutEffect(() => {
    const element = holder.current as HTMLElement;
    const growth = scale / shownScale.current - 1;
    shownScale.current = scale;
    element.scrollBy(
      (element.scrollLeft + element.clientWidth / 2) * growth,
      (element.scrollTop + element.clientHeight / 2) * growth,
    );
  }, [scale]);

  useLayoutEffect(() => {
    if (!focus) return;
    const element = holder.current as HTMLElement;
    const { scrollLeft, scrollTop, clientWidth, clientHeight } = element;
    const [x, y] = [(focus.x + focus.width / 2) * scale, (focus.y + focus.height / 2) * scale];
    const isSeen =
      x > scrollLeft + 60 &&
      x < scrollLeft + clientWidth - 60 &&
      y > scrollTop &&
      y < scrollTop + clientHeight;
    if (!isSeen) element.scrollTo(x - clientWidth / 2, y - clientHeight / 2);
  }, [focus?.x, focus?.y, room]);

  return (
    <div class="viewport">
      <div
        ref={holder}
        class="canvas"
        role="application"
        aria-label="Graph. The up and down arrows move among its nodes."
        // biome-ignore lint/a11y/noNoninteractiveTabindex: It is the one stop of the Tab key for all its nodes.
        tabIndex={0}
        onKeyDown={(event) => moveFocus(event, '.node')}
        onPointerDown={() => {
          dragged.current = 0;
        }}
        onPointerMove={({ buttons, pointerType, movementX, movementY, currentTarget }) => {
          if (buttons !== 1 || pointerType !== 'mouse') return;
          dragged.current += Math.hypot(movementX, movementY);
          currentTarget.scrollBy(-movementX, -movementY);
        }}
        // A card moves with the pointer, so a drag ends on it as a click does.
        onClickCapture={(event) => dragged.current > LEAST_DRAG && event.stopPropagation()}
        onWheel={(event) => {
          if (!event.ctrlKey && !event.metaKey) return;
          event.preventDefault();
          zoom(event.deltaY < 0 ? 1.1 : 1 / 1.1);
        }}
      >
        {/* biome-ignore lint/a11y/noSvgWithoutTitle: A title would be a tooltip over the whole picture. */}
        <svg width={width * scale} height={height * scale} viewBox={`0 0 ${width} ${height}`}>
          {children}
        </svg>
      </div>
      <div class="zoom">
        <button type="button" aria-label="Zoom out" onClick={() => zoom(0.8)}>
          −
        </button>
        <button type="button" onClick={() => setScale(fitting)}>
          Fit
        </button>
        <button type="button" aria-label="Zoom in" onClick={() => zoom(1.25)}>
          +
        </button>
      </div>
    </div>
  );
}
