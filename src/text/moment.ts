import { dateInWords } from './render.ts'
import { wallClock } from './zones.ts'

const WEEKDAYS = 'Sunday Monday Tuesday Wednesday Thursday Friday Saturday'.split(' ')

/** `Tuesday 30 May 2023, 23:40`, in the time's own zone: what a prompt gives as the present. */
export function momentInWords(time: string): string {
  const date = wallClock(time)
  return `${WEEKDAYS[date.getUTCDay()]} ${dateInWords(time)}, ${date.toISOString().slice(11, 16)}`
}
