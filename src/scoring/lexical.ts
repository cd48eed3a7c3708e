import type { Grade, Question } from '../contract/benchmark.ts'
import { overlapOf } from './overlap.ts'
import { rightOrWrong } from './verdicts.ts'

/** Stands for the judge's prompts in a run's fingerprint. Raise it when a verdict can change. */
export const LEXICAL_VERSION = 'lexical-2'

const RIGHT_COVERAGE = 0.6
const PARTIAL_COVERAGE = 0.3

const ABSTENTIONS = [
  /\bno (?:\w+ )?(?:information|mention|record|evidence)\b/,
  /\bnot (?:been )?(?:mentioned|specified|stated|provided|known|enough information)\b/,
  /\b(?:do|does|did) ?n[o'’]t (?:know|say|mention|specify|have (?:\w+ ){0,2}information)\b/,
  /\b(?:cannot|can['’]t|unable to) (?:be )?(?:tell|say|answer|determine)/,
  /^\W*unknown\W*$/,
]

const TRANSLATED_ABSTENTIONS = [
  /不知道|[无無]法(?:确定|確定|回答|得知)|[没沒未]有?(?:提到|提及|相[关關]|足[够夠]的?)|[没沒无無]有?(?:可用的?)?(?:信息|資訊)/,
  /(?:わ|分)かりません|不明です|(?:情報|記載|言及|記録)[はが](?:ありません|ない)|(?:言及|記載)されていません/,
  /알 수 없|모르겠|모릅니다|(?:정보|언급|기록)[가이는은]? 없|언급되지 않/,
  /ไม่ทราบ|ไม่มีข้อมูล|ไม่ได้(?:กล่าวถึง|ระบุ)/,
  /не знаю|нет (?:информации|данных|сведений)|информации нет|не (?:упомина|указан)/,
  /जानकारी (?:उपलब्ध )?नहीं|पता नहीं|उल्लेख नहीं/,
  /لا أعرف|لا توجد معلومات|لم يتم ذكر/,
  /\bno (?:lo sé|hay información|se menciona)|\bnão (?:sei|há informaç)/,
  /\bje ne sais pas|\baucune information|\bpas mentionné/,
  /\bweiß (?:es |ich )?nicht|\bkeine (?:information|angabe)|\bnicht erwähnt/,
]

/** Whether an answer says that it cannot tell, in a language other than English. */
export function abstainsInTranslation(answer: string): boolean {
  const text = answer.toLowerCase()
  return TRANSLATED_ABSTENTIONS.some((pattern) => pattern.test(text))
}

/** Whether an answer says that it cannot tell. */
export function isAbstention(answer: string): boolean {
  const text = answer.toLowerCase()
  return ABSTENTIONS.some((pattern) => pattern.test(text)) || abstainsInTranslation(text)
}

/** The share of `wanted` that the answer says, which is none if it gives another number or date. */
function measure(wanted: string, answer: string, what: string): { share: number; reason: string } {
  const { share, differs } = overlapOf(wanted, answer)
  if (differs) return { share: 0, reason: `The answer's number or date is not the ${what}'s.` }
  return { share, reason: `The answer holds ${Math.round(share * 100)}% of the ${what}'s words.` }
}

/** Grades by word overlap. It needs no model, and cannot see paraphrase or negation. */
export function lexicalLabel(
  question: Pick<Question, 'gold' | 'unanswerable'>,
  answer: string,
): Grade {
  if (question.unanswerable) {
    const abstained = isAbstention(answer)
    return rightOrWrong(abstained, `The answer ${abstained ? 'abstains' : 'does not abstain'}.`)
  }
  const { share, reason } = measure(question.gold ?? '', answer, 'gold answer')
  return rightOrWrong(share >= RIGHT_COVERAGE, reason)
}

/** 1, 0.5 or 0 by how much of a nugget's wording the answer holds. */
export function lexicalScore(nugget: string, answer: string): { score: number; reason: string } {
  const { share, reason } = measure(nugget, answer, 'nugget')
  const partial = share >= PARTIAL_COVERAGE ? 0.5 : 0
  return { score: share >= RIGHT_COVERAGE ? 1 : partial, reason }
}
