import { expect, test } from 'vitest'
import { estimateTokens } from '../../../src/text/tokens.ts'
import { createProject } from '../../support/project.ts'

// The counts are those of the o200k tokenizer.
test.each([
  [
    'Chinese',
    61,
    '我昨天去了新开的那家咖啡店，感觉还不错，就是人有点多。你周末有什么计划吗？我们可以一起去爬山，或者在家看电影。对了，我妈妈下个月要来看我，我得先把房间收拾一下。',
  ],
  [
    'Japanese',
    74,
    '昨日、新しくできたカフェに行ってきたんだけど、けっこう良かったよ。週末は何か予定ある？一緒にハイキングに行くか、家で映画を見てもいいね。そういえば、来月母が遊びに来るから部屋を片付けないと。',
  ],
  [
    'Korean',
    62,
    '어제 새로 생긴 카페에 갔는데 꽤 괜찮더라. 주말에 무슨 계획 있어? 같이 등산을 가거나 집에서 영화를 봐도 좋아. 참, 다음 달에 엄마가 오셔서 방을 좀 치워야 해.',
  ],
  [
    'Russian',
    53,
    'Вчера я сходила в новое кафе, там довольно уютно, только людей многовато. Какие у тебя планы на выходные? Можем пойти в поход или посмотреть фильм дома. Кстати, в следующем месяце приезжает мама.',
  ],
  [
    'Hindi',
    63,
    'कल मैं नए कैफ़े में गई थी, काफ़ी अच्छा था, बस भीड़ थोड़ी ज़्यादा थी। सप्ताहांत में तुम्हारा क्या प्लान है? हम साथ में पहाड़ पर जा सकते हैं या घर पर फ़िल्म देख सकते हैं। अगले महीने मेरी माँ आ रही हैं।',
  ],
])('the estimate for %s is within 30% of a tokenizer', (_, tokens, text) => {
  expect(Math.abs(estimateTokens(text) / tokens - 1)).toBeLessThan(0.3)
})

test.each([
  '',
  'A “café” — and 🎉🎉🎉…',
  'The area is π times the square of the radius, as she said on her trip to 東京 last spring.',
])('English stays at four characters a token: %s', (text) => {
  expect(estimateTokens(text)).toBe(Math.ceil(text.length / 4))
})

test('the plan and contextTokens know the script', async () => {
  const text = '我们周末去爬山，然后在湖边吃饭。'.repeat(100)
  const data = { sessions: [[text]], questions: [{ question: '周末做什么？', gold: '爬山' }] }
  const project = createProject({
    options: { adapter: 'full-context', dataset: 'data.json' },
    files: { 'data.json': JSON.stringify(data) },
  })
  await project.vitest(['benches/custom'])
  expect(project.lastRun('custom').summary.metrics.contextTokens.value).toBeGreaterThan(1000)
  const { stdout } = await project.cli(['plan', 'custom'])
  expect(stdout).toMatch(/ingest.* 1,\d{3}\b/i)
})
