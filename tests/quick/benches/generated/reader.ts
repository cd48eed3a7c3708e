// Reads a generated history as a person would, from its text and dates alone, and answers its
// questions. It knows the lists of names, and nothing of the world, the templates or the keys.
import { MEN, VALUES, WOMEN } from '../../../../benches/generated/wording/names.ts'

const PEOPLE = new Set([...WOMEN, ...MEN])
const KIND_OF = new Map(
  Object.entries(VALUES).flatMap(([kind, words]) => words.map((word) => [word, kind])),
)
const WEEKDAYS = 'Sunday Monday Tuesday Wednesday Thursday Friday Saturday'.split(' ')
const ORDINARY = new Set([...WEEKDAYS, 'I', 'Dr', 'LPs', 'Portuguese', 'Italian', 'Swedish'])
const NUMBERS = { a: 1, two: 2, three: 3, four: 4, five: 5, six: 6, ten: 10 }
const DAY_MS = 86_400_000

// Each subject: the kind of its values, how the talk shows it, and how a question does.
const SUBJECTS = {
  home: ['town', /\bliv|mov|settled|address|terrace|house|flat/, /town/],
  job: ['firm', /work|job|desk/, /company|firm/],
  dentist: ['surname', /dentist/, /teeth/],
  car: ['car', /\bcar\b|driv/, /vehicle/],
  cafe: ['cafe', /coffee/, /cafe/],
  gym: ['brand', /gym|weights/, /exercise|fitness/],
  wine: ['brand', /bottle/, /wine/],
  holiday: ['island', /holiday|trip|summer/, /island|vacation/],
  rent: ['rent', /rent/, /housing|accommodation/],
  cat: ['pet', /\bcat\b/, /\bpet\b/],
  code: ['code', /door code/, /digits|entrance/],
  salary: ['salary', /salary/, /earn|income/],
  gig: ['band', /\bgig\b/, /concert/],
  band: ['band', /\bband\b/, /musical group|Whose music/],
  race: ['village', /marathon/, /\brace/],
  wedding: ['village', /wedding/, /marriage/],
  pottery: ['village', /pottery/, /ceramics/],
  plants: ['village', /seedlings/, /plants/],
  records: ['village', /lps/, /records/],
  hills: ['hill', /hik|summit|top of/, /climbed/],
  thriller: ['title', /thriller/, /book did the assistant/],
  game: ['title', /\bplay/, /game/],
  books: ['title', /novel|finishing/, /books/],
  podcast: ['title', /podcast/, /highly|enthusiastic/],
  film: ['title', /film/, /badly|complained/],
}
const ROLES = {
  boss: /manager|reports? to/,
  'music tutor': /piano/,
  accountant: /\btax\b/,
  barber: /\bhair/,
}
const EVENT = /marathon|wedding|\bgig\b|pottery|seedlings|LPs/

const UNREAL =
  /vague idea|at a guess|^maybe|wondering whether|did I dream|suspects|been saying|story going round|is convinced|in case you hear|rumour|insisted|all set to|was going to|was a plan for|was about to|did mean to|wanting to/i
const REPLACES =
  /\bnow\b|\bnew\b|moved|switched|changed?\b|instead|replaced|joined|taken over|handed over|these days|officially living|behind the times|got it wrong|I meant|the truth is|in fact/i

const sentencesOf = (text = '') => text.split(/(?<=[.!?]) /)
const wordsOf = (text) => text.match(/[A-Za-z]+|\d+/g) ?? []
const namesIn = (text) => wordsOf(text).filter((word) => PEOPLE.has(word))

/** Everything that the history asserts, in order. Throws on talk that it cannot account for. */
export function read(sessions) {
  const claims = []
  for (const { time, turns } of sessions) {
    for (const [index, turn] of turns.entries()) {
      const previous = turns[index - 1]
      const claim = readValue(turn, previous, time) ?? readRole(turn, previous)
      if (claim) claims.push({ ...claim, turn, previous })
      refuseStrays(turn, claim, turns[index + 1])
    }
  }
  return claims.filter(({ sentence }) => !UNREAL.test(sentence))
}

/** An unlisted name, or an event without a value, could be a second answer that `read` missed. */
function refuseStrays({ text }, claim, next) {
  const capitalised = text.match(/(?<=[a-z,] )[A-Z][A-Za-z]*/g) ?? []
  const stray = capitalised.find(
    (word) => ![PEOPLE, KIND_OF, ORDINARY].some((known) => known.has(word)),
  )
  const isAnswered = wordsOf(next?.text ?? '').some((word) => KIND_OF.has(word))
  if (stray || (EVENT.test(text) && !claim && !isAnswered)) throw new Error(`Unread: ${text}`)
}

function readValue(turn, previous, time) {
  const sentences = sentencesOf(turn.text)
  const at = sentences.findLastIndex((sentence) =>
    wordsOf(sentence).some((word) => KIND_OF.has(word)),
  )
  if (at < 0) return readRequest(turn)
  const sentence = sentences[at]
  const value = wordsOf(sentence).findLast((word) => KIND_OF.has(word))
  const near = sentences.slice(Math.max(0, at - 1), at + 2).join(' ')
  const lead = sentencesOf(previous?.text).slice(-3).join(' ')
  const subjectsIn = (text) =>
    Object.keys(SUBJECTS).filter((name) => {
      const [kind, sign] = SUBJECTS[name]
      return kind === KIND_OF.get(value) && sign.test(text.toLowerCase())
    })
  const [subject] = [sentence, ...(at < 2 ? [sentencesOf(lead).at(-1)] : []), near, lead].flatMap(
    subjectsIn,
  )
  if (!subject) throw new Error(`No subject: ${lead} / ${turn.text}`)
  const isOpinion = subject === 'podcast' || subject === 'film'
  const { person, isLeaning } = isOpinion
    ? { person: turn.speaker }
    : personOf(turn, sentences.slice(0, at + 1), previous)
  return {
    subject,
    person,
    value,
    sentence,
    isLeaning: isLeaning || !subjectsIn(near).includes(subject),
    replaces: REPLACES.test(near),
    day: dayOf(near, time),
    count: Number(/\b\d\d?\b/.exec(near)?.[0]),
  }
}

function readRequest({ text }) {
  const request =
    /Assistant,.*\b(?:forget|erase|wipe)\b/.test(text) &&
    /(\w+)'s (?:door )?(code|salary)/.exec(text)
  return request
    ? { person: request[1], subject: request[2], forgets: true, sentence: '' }
    : undefined
}

function readRole(turn, previous) {
  const sentences = sentencesOf(turn.text)
  const roleIn = (text) => Object.keys(ROLES).find((role) => ROLES[role].test(text))
  const question = sentencesOf(previous?.text)
    .slice(-2)
    .find((text) => /^Who/.test(text) && roleIn(text))
  if (question) {
    const person = namesIn(question)[0] ?? turn.speaker
    return {
      subject: roleIn(question),
      person,
      value: namesIn(sentences[0])[0],
      sentence: '',
      isLeaning: true,
    }
  }
  const sentence = sentences.find(
    (text) => roleIn(text) && !/^Who/.test(text) && namesIn(text).length > 0,
  )
  if (!sentence) return undefined
  const names = namesIn(sentence)
  const owner = names.find((name) => sentence.includes(`${name}'s`))
  const person = names.length === 1 ? turn.speaker : (owner ?? names[0])
  return {
    subject: roleIn(sentence),
    person,
    value: names.find((name) => name !== person),
    sentence,
  }
}

/** Goes back from the value until somebody is named, or speaks of themselves, or is addressed. */
function personOf({ speaker }, sentences, previous) {
  for (const sentence of sentences.toReversed().slice(0, 2)) {
    const [name] = namesIn(sentence)
    if (name) return { person: name }
    const isOfSpeaker =
      /\b(?:I|my|(?<!from )me)\b/i.test(sentence) && !/\b(?:s?he|his|her|him)\b/i.test(sentence)
    if (isOfSpeaker) return { person: speaker }
  }
  for (const sentence of sentencesOf(previous.text).toReversed().slice(0, 2)) {
    const person = namesIn(sentence)[0] ?? (/\byour?\b/i.test(sentence) && speaker)
    if (person) return { person, isLeaning: true }
  }
  throw new Error(`No person: ${previous.text} / ${sentences.join(' ')}`)
}

function dayOf(text, time) {
  const today = Math.floor(Date.parse(time) / DAY_MS)
  const [, amount, unit] = /(\w+) (day|week)s? ago/.exec(text) ?? []
  if (unit) return today - NUMBERS[amount] * (unit === 'week' ? 7 : 1)
  if (/yesterday/.test(text)) return today - (/day before yesterday/.test(text) ? 2 : 1)
  const weekday = WEEKDAYS.findIndex((name) => text.includes(`on ${name}`))
  return weekday < 0 ? undefined : today - ((new Date(time).getUTCDay() - weekday + 7) % 7)
}

/** The answer and the claims that it rests on. Throws if the history allows more than one. */
export function answer(question, claims) {
  const subject = Object.keys(SUBJECTS).find((name) => SUBJECTS[name][2].test(question))
  const named = wordsOf(question).find((word) => KIND_OF.has(word))
  const refuse = (found) => {
    throw new Error(`${question} Found: ${found.map(({ turn }) => turn.text).join(' / ')}`)
  }
  const exactly = (count, found) => (found.length === count ? found : refuse(found))

  if (subject === 'podcast' || subject === 'film') {
    const used = exactly(
      1,
      claims.filter((claim) => claim.subject === subject && claim.value === named),
    )
    return { text: used[0].person, used }
  }

  let [person] = namesIn(question)
  const about = (topic) =>
    claims.filter((claim) => claim.person === person && claim.subject === topic)
  const links = [...question.matchAll(/'s (boss|music tutor|accountant|barber)/g)].map(
    ([, role]) => {
      const [link] = exactly(1, about(role))
      person = link.value
      return link
    },
  )
  const found = about(subject)
  const result = (text, used = found) => ({ text: String(text), used: [...links, ...used] })

  if (found.length === 0 || found.at(-1).forgets) return result('No information available.', [])
  if (/How many/i.test(question)) return result(found.reduce((sum, { count }) => sum + count, 0))
  if (subject === 'hills' || subject === 'books')
    return result(found.map(({ value }) => value).join(', '))
  if (/\btwo\b/.test(question)) {
    const [first, second] = exactly(2, found).toSorted((a, b) => a.day - b.day)
    if (!(first.day < second.day)) refuse(found)
    return result(/earlier/.test(question) ? first.value : second.day - first.day)
  }
  if (/\bdate\b/.test(question)) {
    const date = new Date(exactly(1, found)[0].day * DAY_MS)
    return result(date.toLocaleDateString('en-GB', { dateStyle: 'long', timeZone: 'UTC' }))
  }
  // A second value is a second answer, unless it says that it replaces the first.
  if (!found.slice(1).every(({ replaces }) => replaces)) refuse(found)
  if (/assistant/.test(question) && found[0].turn.role !== 'assistant') refuse(found)
  const claim = named ? found[found.findIndex(({ value }) => value === named) - 1] : found.at(-1)
  return result(subject === 'rent' ? `£${claim.value}` : claim.value, [claim])
}

/** How a scenario's golds and evidence differ from what the reader finds. */
export function faultsOf(scenario, sessions = scenario.sessions()) {
  const claims = read(sessions)
  return scenario.steps[0].questions.flatMap(({ text, gold, evidence }) => {
    const { text: found, used } = answer(text, claims)
    if (found !== gold) return [`${text} The gold is ${gold}, and the history says ${found}.`]
    const needed = used.flatMap(({ turn, previous, isLeaning }) =>
      isLeaning && turn.role === 'user' ? [previous, turn] : [turn],
    )
    const missing = needed.filter(({ id }) => !evidence.turnIds.includes(id))
    return missing.map((turn) => `${text} The evidence lacks: ${turn.text}`)
  })
}
