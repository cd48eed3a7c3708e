import { splitText, type Turn, withSpeaker } from '../../src/kit.ts'

/**
 * The role to send to a backend that learns only from the user. A named speaker is a person,
 * whichever side of the dialogue they are on. A real assistant has no name, and keeps its role.
 */
export function roleOf({ role, speaker, fixedRole }: Turn): Turn['role'] {
  return speaker && !fixedRole && role === 'assistant' ? 'user' : role
}

/** Turns whose text starts with the speaker and, that name included, keeps to the limit. */
export function spokenParts(turns: readonly Turn[], maxCharacters: number): Turn[] {
  return turns.flatMap((turn) => {
    const room = maxCharacters - withSpeaker({ ...turn, text: '' }).length
    return splitText(turn.text, room).map((text) => ({
      ...turn,
      text: withSpeaker({ ...turn, text }),
    }))
  })
}

/** Runs of turns whose texts together keep to the limit. No single turn may exceed it. */
export function batchesOfText(turns: readonly Turn[], maxCharacters: number): Turn[][] {
  const runs: Turn[][] = []
  let room = -1
  for (const turn of turns) {
    if (turn.text.length > room) {
      runs.push([])
      room = maxCharacters
    }
    runs.at(-1)?.push(turn)
    room -= turn.text.length
  }
  return runs
}
