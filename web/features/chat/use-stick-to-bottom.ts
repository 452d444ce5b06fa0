import { useCallback, useLayoutEffect, useRef, useState } from "react";

const NEAR_PX = 24;
const ABOVE_CARD_PX = 8;

const waitingCardIn = (scroller: Element) =>
  scroller.firstElementChild?.lastElementChild?.querySelector("[data-waiting]") ?? null;

/** Keeps a scroller at its end as content grows, until the user scrolls up. Its first child is the content. */
export function useStickToBottom() {
  const ref = useRef<HTMLDivElement>(null);
  const isStuck = useRef(true);
  const lastTop = useRef(0);
  const touchedCard = useRef<Element>(null);
  const [isAway, setAway] = useState(false);

  const toBottom = useCallback(() => {
    isStuck.current = true;
    ref.current?.scrollTo({ top: ref.current.scrollHeight });
  }, []);

  /** To the end, or to the title of a question, which is read from the top. One that is being read stays put. */
  const follow = useCallback(() => {
    const scroller = ref.current;
    if (!scroller) return;
    isStuck.current = true;
    const card = waitingCardIn(scroller);
    if (!card) scroller.scrollTo({ top: scroller.scrollHeight });
    else if (card !== touchedCard.current) {
      scroller.scrollBy({
        top: card.getBoundingClientRect().top - scroller.getBoundingClientRect().top - ABOVE_CARD_PX,
      });
      lastTop.current = scroller.scrollTop;
    }
  }, []);

  useLayoutEffect(() => {
    const scroller = ref.current;
    if (!scroller?.firstElementChild) return;
    lastTop.current = scroller.scrollTop;
    const track = () => {
      const { scrollTop, scrollHeight, clientHeight } = scroller;
      // Growth moves the end away too, so only a move upwards counts as leaving.
      if (scrollHeight - scrollTop - clientHeight < NEAR_PX) isStuck.current = true;
      else if (scrollTop < lastTop.current) isStuck.current = false;
      lastTop.current = scrollTop;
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
    const onTouch = () => {
      touchedCard.current = waitingCardIn(scroller);
    };
    const listening = new AbortController();
    const options = { signal: listening.signal, passive: true };
    scroller.addEventListener("scroll", track, options);
    scroller.addEventListener("click", onClick, options);
    for (const type of ["wheel", "pointerdown", "focusin"]) scroller.addEventListener(type, onTouch, options);
    return () => {
      observer.disconnect();
      listening.abort();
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
