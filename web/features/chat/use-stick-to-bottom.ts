import { useCallback, useLayoutEffect, useRef, useState } from "react";

const NEAR_PX = 24;

/** Keeps a scroller at its end as content grows, until the user scrolls up. Its first child is the content. */
export function useStickToBottom() {
  const ref = useRef<HTMLDivElement>(null);
  const isStuck = useRef(true);
  const [isAway, setAway] = useState(false);

  const toBottom = useCallback(() => {
    isStuck.current = true;
    ref.current?.scrollTo({ top: ref.current.scrollHeight });
  }, []);

  useLayoutEffect(() => {
    const scroller = ref.current;
    if (!scroller?.firstElementChild) return;
    let lastTop = scroller.scrollTop;
    const track = () => {
      const { scrollTop, scrollHeight, clientHeight } = scroller;
      // Growth moves the end away too, so only a move upwards counts as leaving.
      if (scrollHeight - scrollTop - clientHeight < NEAR_PX) isStuck.current = true;
      else if (scrollTop < lastTop) isStuck.current = false;
      lastTop = scrollTop;
      setAway(!isStuck.current);
    };
    const observer = new ResizeObserver(() => {
      if (isStuck.current) toBottom();
      lastTop = scroller.scrollTop;
    });
    observer.observe(scroller);
    observer.observe(scroller.firstElementChild);
    scroller.addEventListener("scroll", track);
    return () => {
      observer.disconnect();
      scroller.removeEventListener("scroll", track);
    };
  }, [toBottom]);

  /** For when the user opens something, which should stay where it is. */
  const release = () => {
    isStuck.current = false;
  };

  return { ref, isAway, toBottom, release };
}
