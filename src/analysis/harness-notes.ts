import type { Manifest, Profile } from '../contract/manifest.ts'
import type { SlimRecord } from '../contract/record.ts'
import { isAbstention, lexicalScore } from '../scoring/lexical.ts'
import { formatCount } from '../support/terminal-text.ts'
import { words } from '../text/terms.ts'

const MIN_SUSPECT_VERDICTS = 15
/** A longer answer may abstain from one part of the question and answer another. */
const MAX_ABSTENTION_WORDS = 15
const BARE_ABSTENTION = /^\W*no information (?:is )?available\W*$/i

/** Each way in which a run differs from the harness that its profile follows, as a sentence. */
export function departuresOf(manifest: Manifest, records: readonly SlimRecord[]): string[] {
  const { profile, fingerprint, adapter, until, split } = manifest
  if (!profile) return []
  const { topK, contextBudget, answerer, judge, judgeModel, judgeVotes } = fingerprint
  const isJudged = profile.judgeModel.length > 0 && until === 'judge'
  const hasOneStore = adapter.traits.reference !== undefined || answerer === 'adapter'
  const departures = [
    split !== profile.split && `The split is ${split}, not ${profile.split}.`,
    ...selectionDepartures(profile, manifest, records),
    until !== 'judge' && `The run stops after the ${until} stage.`,
    !profile.topK.includes(topK) && `Top-k is ${topK}, not ${profile.topK.join(' or ')}.`,
    contextBudget && `The memories are cut to ${formatCount(contextBudget)} tokens.`,
    Number(adapter.traits.maxTopK) < topK &&
      `The adapter gives at most ${adapter.traits.maxTopK} hits.`,
    adapter.traits.reference !== undefined && 'The adapter is a reference point, without a top-k.',
    profile.storePerSpeaker && hasOneStore && 'There is one store, not one for each speaker.',
    ...(answerer === 'none' ? [] : modelDepartures(profile, manifest, 'answer', answerer)),
    isJudged && judge !== 'published' && `The judge is ${judge}, not the published one.`,
    ...(isJudged && judgeModel ? modelDepartures(profile, manifest, 'judge', judgeModel) : []),
    judgeVotes > 1 && `Each answer is judged ${judgeVotes} times, not once.`,
    ...profile.departures,
  ]
  return departures.filter((departure) => typeof departure === 'string')
}

function selectionDepartures(
  { categories, questionCount }: Profile,
  { cases }: Manifest,
  records: readonly SlimRecord[],
): (string | false)[] {
  const asked = [...new Set(records.map(({ category }) => category))]
  const added = asked.filter((name) => !categories.includes(name))
  const left = categories.filter((name) => !asked.includes(name))
  const errors = records.filter(({ status }) => status === 'error').length
  return [
    added.length > 0 && `Categories are added: ${added.join(', ')}.`,
    left.length > 0 && `Categories are left out: ${left.join(', ')}.`,
    cases.length !== questionCount &&
      `The number of questions is ${formatCount(cases.length)}, not ${formatCount(questionCount)}.`,
    errors > 0 && `Cases without a score are left out of the mean: ${formatCount(errors)}.`,
  ]
}

function modelDepartures(
  profile: Profile,
  { fingerprint, servedModels, templates }: Manifest,
  role: 'answer' | 'judge',
  model: string,
): (string | false)[] {
  const names = profile[`${role}Model`]
  const params = fingerprint[`${role}Params`]
  // A router puts its vendor before the name.
  const isOther = (name: string): boolean => !names.includes(name.replace(/^.*\//, ''))
  const other = [model, ...servedModels[role]].find(isOther)
  return [
    other !== undefined &&
      `The ${role === 'answer' ? 'answerer' : 'judge model'} is ${other}, not ${names[0]}.`,
    Object.keys(params).length > 0 && `The ${role} requests also have ${JSON.stringify(params)}.`,
    templates?.[role] !== undefined && `The ${role} prompt is the user's own.`,
  ]
}

/** Whose prompts and rules the scores were made with, where those are not memtrial's own. */
export function protocolNotes(
  { profile, templates = {} }: Manifest,
  departures: string[],
): string[] {
  const own = Object.entries(templates).flatMap(([role, text]) =>
    text === undefined
      ? []
      : `The user's ${role} prompt is in ${role}-template.txt, and replaces memtrial's.`,
  )
  if (!profile) return own
  return [
    `Profile ${profile.name}, after ${profile.source}. Departures from it: ${departures.length}.`,
    ...departures.map((departure) => `Departure: ${departure}`),
    ...own,
  ]
}

/** A weak judge says yes to everything, in perfectly valid JSON. */
export function judgeNotes({ fingerprint }: Manifest, records: readonly SlimRecord[]): string[] {
  if (!fingerprint.judgeModel) return []
  const judged = records.filter(({ correct }) => correct !== null)
  const accepted = judged.filter(({ correct }) => correct)
  const abstentions = accepted.filter(declinesDespiteGold)
  const findings = [
    judged.length >= MIN_SUSPECT_VERDICTS &&
      accepted.length === judged.length &&
      `The judge accepted all ${judged.length} answers.`,
    abstentions.length > 0 &&
      `The judge accepted "no information" for questions that have a gold answer: ${abstentions.length}, such as ${abstentions[0]?.id}.`,
  ].filter(Boolean)
  return findings.length > 0 ? [`${findings.join(' ')} Check it with \`memtrial audit\`.`] : []
}

function declinesDespiteGold({ answer, gold, unanswerable }: SlimRecord): boolean {
  if (!answer || !gold || unanswerable || isAbstention(gold)) return false
  if (BARE_ABSTENTION.test(answer)) return true
  const isBrief = words(answer).length <= MAX_ABSTENTION_WORDS
  return isBrief && isAbstention(answer) && lexicalScore(gold, answer).score === 0
}
