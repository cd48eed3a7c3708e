/** Tells a child process that is blocked by one call from one that is only slow. */
export interface StuckWatch {
  sent(id: number, method: string): void
  began(id: number): void
  ended(id: number): void
  /**
   * Call at a deadline. Gives the method that the process is stuck in: one that was overdue when
   * this call was sent, and has kept it from starting ever since.
   */
  cancelled(id: number): string | undefined
}

interface Sent {
  method: string
  hasBegun: boolean
  overdueBefore: number[]
}

export function createStuckWatch(): StuckWatch {
  const calls = new Map<number, Sent>()
  const overdue = new Set<number>()
  return {
    sent(id, method) {
      calls.set(id, { method, hasBegun: false, overdueBefore: [...overdue] })
    },
    began(id) {
      const call = calls.get(id)
      if (call) call.hasBegun = true
    },
    ended(id) {
      calls.delete(id)
      overdue.delete(id)
    },
    cancelled(id) {
      const call = calls.get(id)
      if (call?.hasBegun) {
        overdue.add(id)
        return undefined
      }
      calls.delete(id)
      const blocker = call?.overdueBefore.find((earlier) => overdue.has(earlier))
      return blocker === undefined ? undefined : calls.get(blocker)?.method
    },
  }
}
