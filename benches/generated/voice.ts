import type { Random } from './random.ts'
import type { Person } from './vocabulary.ts'

type Forms = Record<string, string>

const KEYS = ['I', "I'm", "I've", 'my', 'me', 'am', 'was', 'have', 'do', 's']

function formsOf(...words: string[]): Forms {
  return Object.fromEntries(KEYS.map((key, index) => [key, words[index] ?? '']))
}

const PRONOUNS = {
  I: formsOf('I', "I'm", "I've", 'my', 'me', 'am', 'was', 'have', 'do', ''),
  you: formsOf('you', "you're", "you've", 'your', 'you', 'are', 'were', 'have', 'do', ''),
  she: formsOf('she', "she's", "she's", 'her', 'her', 'is', 'was', 'has', 'does', 's'),
  he: formsOf('he', "he's", "he's", 'his', 'him', 'is', 'was', 'has', 'does', 's'),
}

/** What follows a name in place of each pronoun. */
const AFTER_NAME: Forms = { I: '', "I'm": ' is', "I've": ' has', my: "'s", me: '' }

/** How the subject is referred to. A person is named at first, and then gets a pronoun. */
export type Voice = keyof typeof PRONOUNS | Person

/** Fills a template of the `wording` folder. */
export function say(template: string, voice: Voice, slots: Forms, random: Random): string {
  const forms = PRONOUNS[typeof voice === 'string' ? voice : voice.pronoun]
  let name = typeof voice === 'string' ? undefined : voice.name

  function fill(text: string): string {
    return text.replace(/\{([^}]+)\}/g, (_, key: string) => {
      if (!name || !(key in AFTER_NAME)) return forms[key] ?? fill(slots[key] as string)
      const named = name + AFTER_NAME[key]
      name = undefined
      return named
    })
  }

  const chosen = template.replace(/\[([^\]]+)\]/g, (_, all: string) => random.pick(all.split('|')))
  return fill(chosen).replace(/(?:^|[.!?] )[a-z]/g, (start) => start.toUpperCase())
}
