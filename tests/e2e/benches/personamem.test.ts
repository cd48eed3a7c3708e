import { expect, test } from 'vitest'
import { startModel } from '../../support/model-server.ts'
import { createProject } from '../../support/project.ts'

test('-t runs one preference type with no judge, and counts unreadable replies apart', async () => {
  const model = await startModel({
    answer({ prompt }) {
      const letter = /^\((\w)\) Ask for a pot/m.exec(prompt)?.[1]
      if (letter) return `Green tea fits.\n\n**Final answer:** ${letter.toUpperCase()}`
      return prompt.includes('by the coast')
        ? 'Book a round at the golf course?'
        : 'Final answer: (b) or (c)'
    },
  })
  const project = createProject({
    options: {
      adapter: 'full-context',
      split: 'sample',
      thresholds: 'accuracy=0.3,unreadable<=0.5',
    },
  })
  const { code, output } = await project.vitest(
    ['benches/personamem', '-t', 'neutral_preferences'],
    model.env,
  )
  expect(code, output).toBe(1)
  expect(model.takeCounts()).toEqual({ answer: 3, judge: 0 })
  expect(project.lastRun('personamem').summary.metrics).toMatchObject({
    accuracy: { value: 1 / 3, n: 3 },
    unreadable: { value: 2 / 3 },
    chance: { value: 0.25 },
    longestOption: { n: 3 },
  })
})
