import { z } from 'zod'
import { officialMetrics, officialPrompts } from '../../datasets/catalogue/beam.ts'
import { omniBeamGrader, omniPrompts } from '../../datasets/catalogue/omnimemeval.ts'
import type { FileSource } from '../../src/contract/benchmark.ts'
import {
  judgeNumber,
  readJsonReply,
  reasonField,
  type ScoreVerdict,
} from '../../src/scoring/verdicts.ts'
import { readText } from '../../src/support/text-file.ts'
import {
  nearestHalf,
  readPythonStrings,
  readPythonTemplate,
  unescapePython,
} from '../shared/published.ts'
import { type Prompts, readPositions } from './prompts.ts'

const PLACEHOLDERS: Record<string, string> = {
  '<context>': '{context}',
  '<question>': '{question}',
  '<rubric_item>': '{rubric_item}',
  '<llm_response>': '{response}',
}

const scoreReply = z.object({
  reason: reasonField,
  score: judgeNumber.pipe(z.number().min(0).max(1)),
})

async function official(files: FileSource): Promise<Prompts> {
  const prompts = readText(await files.get(officialPrompts))
  const metrics = readText(await files.get(officialMetrics))
  const template = (name: string) => withBraces(readPythonTemplate(prompts, `\n${name} = """`))
  return {
    answer: { template: template('answer_generation_for_rag') },
    nugget: { template: template('unified_llm_judge_base_prompt'), read: readScore },
    ordering: {
      by: 'lines',
      system: readPythonTemplate(metrics, '"content": """'),
      template: unescapePython(readPythonTemplate(metrics, '"content": f"""'))
        .replace('{first_paragraph}', '{event}')
        .replace('{second_paragraph}', '{line}'),
      read: readYesOrNo,
    },
  }
}

async function omnimemeval(files: FileSource): Promise<Prompts> {
  const prompts = readText(await files.get(omniPrompts))
  const grader = readText(await files.get(omniBeamGrader))
  const system = readPythonStrings(grader, '"role": "system", "content":')
  const template = (name: string) => unescapePython(readPythonTemplate(prompts, `\n${name} = """`))
  return {
    answer: { template: template('BEAM_ANSWER_PROMPT') },
    nugget: {
      system,
      template: template('BEAM_RUBRIC_ITEM_JUDGE_PROMPT'),
      read(reply) {
        const { score, reason } = readScore(reply)
        return { score: nearestHalf(score), reason }
      },
    },
    ordering: {
      by: 'positions',
      system,
      template: template('BEAM_EVENT_ORDERING_JUDGE_PROMPT'),
      read: readPositions,
    },
  }
}

export const publishedPrompts = { official, omnimemeval }

/** The official templates have `<name>` placeholders and literal braces. */
function withBraces(template: string): string {
  return template.replace(/[{}]/g, '$&$&').replace(/<\w+>/g, (name) => PLACEHOLDERS[name] ?? name)
}

function readScore(reply: string): ScoreVerdict {
  return readJsonReply(reply, scoreReply)
}

// Upstream takes any reply without "yes" for a no, a refusal included.
function readYesOrNo(reply: string): boolean {
  if (/yes/i.test(reply)) return true
  if (/\bno\b/i.test(reply)) return false
  throw new Error('it says neither yes nor no')
}
