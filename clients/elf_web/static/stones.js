// Lets a stone fly to its new owner.

const calm = matchMedia("(prefers-reduced-motion: reduce)");

function centre(element) {
  const { left, top, width, height } = element.getBoundingClientRect();
  return [left + width / 2, top + height / 2];
}

function lastStone(seat) {
  const stones = [...document.querySelectorAll(`[data-seat="${seat}"] .pebble`)];
  return (
    stones.findLast((stone) => stone.matches(".stones > *") && stone.offsetWidth) ?? stones.at(-1)
  );
}

/** Call it before the board changes, and what it gives afterwards. */
export function takeOff([from, to]) {
  const source = document.querySelector("#stage .stake .pebble") ?? lastStone(from);
  const start = source?.offsetWidth && centre(source);
  return () => {
    const target = lastStone(to);
    if (calm.matches || !start || !target?.offsetWidth) return;
    const stone = Object.assign(document.createElement("i"), { className: "pebble flying" });
    document.querySelector("main").append(stone);
    const end = centre(target);
    const at = ([x, y], scale) => ({ transform: `translate(${x}px, ${y}px) scale(${scale})` });
    const top = [(start[0] + end[0]) / 2, (start[1] + end[1]) / 2 - stone.offsetWidth];
    const path = [at(start, 1), at(top, 1.5), at(end, target.offsetWidth / stone.offsetWidth)];
    stone.animate(path, { duration: 750, easing: "ease-in-out" }).onfinish = () => stone.remove();
    if (target.matches(".stones > *")) target.animate({ opacity: [0, 0] }, 750);
  };
}
