import {
  officialJudge,
  officialRunner,
  penaltyPatch,
} from '../../datasets/catalogue/memconflict.ts'
import type { Memory } from '../../src/contract/adapter.ts'
import type { FileSource } from '../../src/contract/benchmark.ts'
import { readText } from '../../src/support/text-file.ts'
import {
  missingFromPublished,
  readMatch,
  readPythonStrings,
  readPythonTemplate,
} from '../shared/published.ts'
import type { Rubric } from './benchmark.ts'
import type { Prompts } from './prompts.ts'
import { byConflict, type Conflict } from './schema.ts'
import { JUDGED_HITS } from './scores.ts'
import { type Fields, verdictReader } from './verdict.ts'

const FIELDS: Record<Conflict, Omit<Fields, 'reason'>> = {
  dynamic_conflict: {
    score: 'dynamic_answer_accuracy',
    diagnostic: 'update_awareness_and_order_consistency_score',
    rank: 'updated_evidence_first_support_rank',
  },
  static_conflict: {
    score: 'static_answer_accuracy',
    diagnostic: 'conflict_recognition_score',
    rank: 'truth_evidence_first_support_rank',
  },
  conditional_conflict: {
    score: 'conditional_answer_accuracy',
    rank: 'correct_condition_evidence_first_support_rank',
  },
}

// Each matches in the order dynamic, static, conditional; the penalty file has an old and a new one.
const SUPPORT_DESCRIPTION = /"support_description": "([^"]+)"/g
const PENALTY_SENTENCE = /^ {8}"(Score 0\.0 .*)",$/gm

export async function publishedPrompts(rubric: Rubric, files: FileSource): Promise<Prompts> {
  const scoring = readText(await files.get(officialJudge))
  const runner = readText(await files.get(officialRunner))
  const patch = rubric === 'penalty' ? readText(await files.get(penaltyPatch)) : undefined
  const hitFormatter = scoring.split('def format_retrieved_memories_for_prompt')[1] ?? ''
  const noHits = readPythonStrings(hitFormatter, 'return ')
  return {
    answer: {
      system: readPythonTemplate(runner, 'MEMZERO_ANSWER_SYSTEM_PROMPT = """'),
      template: readPythonStrings(runner, 'user_prompt = (')
        .replace('{context_text}', '{context}')
        .replace('{question_text}', '{question}'),
    },
    judges: byConflict((conflict, index) => ({
      system: readPythonTemplate(scoring, 'LLM_JUDGE_SYSTEM_PROMPT = """'),
      template: readJudgeTemplate(scoring, index, patch)
        .replaceAll('{top_k}', String(JUDGED_HITS))
        .replaceAll("{white_box_config['support_rank_field']}", FIELDS[conflict].rank)
        .replaceAll("{white_box_config['support_description']}", () =>
          readMatch(scoring, SUPPORT_DESCRIPTION, index),
        ),
      json: true,
      read: verdictReader(conflict, rubric, { ...FIELDS[conflict], reason: 'reasoning' }),
    })),
    listHits: (hits) => hits.map(describeHit).join('\n') || noHits,
  }
}

function readJudgeTemplate(scoring: string, index: number, patch?: string): string {
  const template = readPythonTemplate(scoring, 'return f"""', index)
  if (patch === undefined) return template
  const standard = readMatch(patch, PENALTY_SENTENCE, 2 * index)
  if (!template.includes(standard))
    throw missingFromPublished('sentence for the penalty to replace')
  return template.replace(standard, () => readMatch(patch, PENALTY_SENTENCE, 2 * index + 1))
}

function describeHit({ text, time, score }: Memory, index: number): string {
  return `${index + 1}. [${time ?? 'Unknown Time'}] ${text} (score=${score ?? 'None'})`
}
