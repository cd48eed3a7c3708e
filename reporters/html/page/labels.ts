// Only the browser knows how large a plot and its labels are.

interface Box {
  x: number
  y: number
  width: number
  height: number
}

/** From a dot's centre to its label. */
const GAP = 11
const MAX_LINES_AWAY = 30

function overlap(a: Box, b: Box): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height
}

/** Places for a label, nearest first: beside the dot, then further and further up or down. */
function* placesFor(x: number, y: number, { width, height }: Box): Generator<Box> {
  for (let step = 0; step <= 2 * MAX_LINES_AWAY; step++) {
    const top = y - height / 2 + Math.ceil(step / 2) * (step % 2 ? -0.5 : 0.5) * height
    const gap = step === 0 ? GAP : 2 * GAP
    yield { x: x + gap, y: top, width, height }
    yield { x: x - gap - width, y: top, width, height }
  }
}

/** Puts each label in the nearest free place. One that is not beside its dot gets a line to it. */
export function placeLabels(plot: SVGSVGElement): void {
  const { width, height } = plot.getBoundingClientRect()
  const isInside = (box: Box): boolean =>
    box.x >= 0 &&
    box.x + box.width <= width + GAP &&
    box.y >= -GAP &&
    box.y + box.height <= height + GAP
  const points = Array.from(plot.querySelectorAll('.point'), (point) => ({
    dot: (point.querySelector('circle') as SVGCircleElement).getBBox(),
    label: point.querySelector('text') as SVGTextElement,
    leader: point.querySelector('.leader') as SVGPathElement,
  })).sort((a, b) => a.dot.y - b.dot.y)
  const taken: Box[] = points.map(({ dot }) => dot)

  for (const { dot, label, leader } of points) {
    const [x, y] = [dot.x + dot.width / 2, dot.y + dot.height / 2]
    const places = [...placesFor(x, y, label.getBBox())]
    const free = places.filter((place) => !taken.some((box) => overlap(box, place)))
    const box = (free.find(isInside) ?? free[0] ?? places[0]) as Box
    taken.push(box)
    const isRight = box.x > x
    const [endX, endY] = [isRight ? box.x : box.x + box.width, box.y + box.height / 2]
    label.setAttribute('dx', String(endX - x))
    label.setAttribute('dy', String(endY - y))
    label.setAttribute('text-anchor', isRight ? 'start' : 'end')
    const isBeside = Math.abs(endY - y) < 1
    leader.setAttribute('d', isBeside ? '' : `M${x} ${y}L${endX + (isRight ? -2 : 2)} ${endY}`)
  }
}
