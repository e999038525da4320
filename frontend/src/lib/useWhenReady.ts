import { useEffect, useEffectEvent, useState } from "react";

/** Returns a way to ask for `act`, or to take that back. It runs once `ready`, with what is current then. */
export function useWhenReady(ready: boolean, act: () => void): (asked: boolean) => void {
  const [asked, setAsked] = useState(false);
  const run = useEffectEvent(() => {
    setAsked(false);
    act();
  });
  useEffect(() => {
    if (asked && ready) run();
  }, [asked, ready]);
  return setAsked;
}
