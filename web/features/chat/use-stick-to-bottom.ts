import { useCallback, useLayoutEffect, useRef, useState } from "react";

const NEAR_PX = 24;
const ABOVE_CARD_PX = 8;

/** Keeps a scroller at its end as content grows, until the user scrolls up. Its first child is the content. */
export function useStickToBottom() {
  const ref = useRef<HTMLDivElement>(null);
  const isStuck = useRef(true);
  const [isAway, setAway] = useState(false);

  const toBottom = useCallback(() => {
    isStuck.current = true;
    ref.current?.scrollTo({ top: ref.current.scrollHeight });
  }, []);

  /** To the end, but not past the title of a question, which is read from the top. */
  const follow = useCallback(() => {
    const scroller = ref.current;
    if (!scroller) return;
    isStuck.current = true;
    const card = scroller.querySelector(":scope > * > :last-child [data-waiting]");
    const below = card ? card.getBoundingClientRect().top - scroller.getBoundingClientRect().top : -1;
    scroller.scrollBy({ top: below < 0 ? scroller.scrollHeight : Math.max(0, below - ABOVE_CARD_PX) });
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
      if (isStuck.current) follow();
      track();
    });
    observer.observe(scroller);
    observer.observe(scroller.firstElementChild);
    // What the user unfolds should stay where it is.
    const onClick = ({ target }: Event) => {
      if ((target as Element).closest("[aria-expanded=false]")) isStuck.current = false;
    };
    scroller.addEventListener("scroll", track);
    scroller.addEventListener("click", onClick);
    return () => {
      observer.disconnect();
      scroller.removeEventListener("scroll", track);
      scroller.removeEventListener("click", onClick);
    };
  }, [follow]);

  /** Leaves the end for a part of the content, which moves only if none of it can be seen. */
  function reveal(selector: string) {
    const element = ref.current?.querySelector(selector);
    if (!ref.current || !element) return;
    isStuck.current = false;
    const [part, frame] = [element.getBoundingClientRect(), ref.current.getBoundingClientRect()];
    if (part.bottom < frame.top || part.top > frame.bottom) element.scrollIntoView({ block: "start" });
  }

  return { ref, isAway, toBottom, follow, reveal };
}
