// How cases share the event loop. Where nothing waits for a server, this sets the speed of a run.
import { setImmediate } from 'node:timers/promises'

const GROUP_GROWTH = 2
const MAX_GROUP = 64

/**
 * Starts one group of cases in each turn of the event loop, so that requests, replies and Ctrl-C get
 * theirs. The first groups are small, which gets the first requests out soon.
 */
export function createTurnstile(): () => Promise<void> {
  let groupSize = 0
  let placesLeft = 0
  let groupsTurn = Promise.resolve()
  return async () => {
    if (placesLeft === 0) {
      groupSize = Math.min(groupSize + GROUP_GROWTH, MAX_GROUP)
      placesLeft = groupSize
      groupsTurn = groupsTurn.then(() => setImmediate())
    }
    placesLeft--
    await groupsTurn
    // Each case starts by itself, or its search would be timed together with the others'.
    await setImmediate()
  }
}

let nextTurn: Promise<void> | undefined

/**
 * Lets all who call it in one turn go on together. They then take each later stage side by side, and
 * code that runs many times in a row runs about a quarter faster.
 */
export function regroup(): Promise<void> {
  nextTurn ??= setImmediate().then(() => {
    nextTurn = undefined
  })
  return nextTurn
}

/** Between two stages that wait for nothing: lets the rest of the group end the first of them. */
export function keepInStep(): Promise<void> {
  return Promise.resolve()
}
