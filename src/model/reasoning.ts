/** How models mark their reasoning where the server does not take it out: opening and closing tag. */
const TAGS: [open: string, close: string][] = [
  ...['think', 'thinking', 'thought', 'thoughts', 'reasoning', 'seed:think'].map(
    (name): [string, string] => [`<${name}>`, `</${name}>`],
  ),
  // Gemma
  ['<|channel>', '<channel|>'],
  // gpt-oss
  ['<|channel|>analysis', '<|channel|>final<|message|>'],
  // Magistral
  ['[THINK]', '[/THINK]'],
  // Kimi
  ['◁think▷', '◁/think▷'],
]

const CLOSERS = new Map(TAGS.map(([open, close]) => [open.toLowerCase(), close.toLowerCase()]))
const ANY_TAG = new RegExp(
  `(${TAGS.flat()
    .map((tag) => tag.replace(/[|[\]]/g, '\\$&'))
    .join('|')})`,
  'i',
)

/** A reply without its reasoning, trimmed. It is empty if the model never got to an answer. */
export function withoutReasoning(reply: string): string {
  let answer = ''
  let block: { closer: string; text: string } | undefined
  // Splitting on a group puts the tags at the odd places.
  for (const [place, part] of reply.split(ANY_TAG).entries()) {
    const tag = place % 2 === 1 ? part.toLowerCase() : undefined
    const closer = tag && CLOSERS.get(tag)
    if (block && tag === block.closer) block = undefined
    else if (block) block.text += part
    else if (closer) block = { closer, text: part }
    // A closing tag alone: the chat template supplied the opening one.
    else if (tag) answer = ''
    else answer += part
  }
  // A tag that is never closed starts unfinished reasoning, unless a sentence only mentions it.
  const isMentioned = answer.slice(answer.lastIndexOf('\n') + 1).trim() !== ''
  return (block && isMentioned ? answer + block.text : answer).trim()
}
