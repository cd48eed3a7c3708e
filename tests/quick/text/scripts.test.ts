import { describe, expect, test } from 'vitest'
import { createIndex } from '../../../adapters/bm25/index.ts'
import { officialF1 } from '../../../benches/locomo/f1.ts'
import { extractAnswer } from '../../../src/run/answerers/extractive.ts'
import { f1Tokens } from '../../../src/scoring/f1.ts'
import { textScores } from '../../../src/scoring/standard.ts'
import { terms } from '../../../src/text/terms.ts'

describe('F1 and BLEU', () => {
  test.each([
    ['Chinese', '图书馆', '她在图书馆工作。', '他去了医院。'],
    ['Japanese', '図書館', '図書館で働いています。', '病院です。'],
    ['Korean', '도서관', '도서관에서 일해요.', '병원입니다.'],
    ['Thai', 'ห้องสมุด', 'เธอทำงานที่ห้องสมุด', 'โรงพยาบาล'],
    ['Khmer', 'សាលា', 'ខ្ញុំទៅសាលា។', 'ផ្សារ'],
    ['Hindi', 'दिल्ली', 'शहर दिल्ली।', 'मुंबई।'],
    ['Russian', 'Чайка', 'Пьеса «Чайка».', 'Гроза'],
    ['Arabic', 'القاهرة', 'في القاهرة، مصر', 'دمشق'],
    ['a Latin name in Chinese', 'Kindle', '她买了Kindle。', '她买了书。'],
  ])('tell a right answer from a wrong one in %s', (_, gold, right, wrong) => {
    for (const metric of ['f1', 'f1Mem0', 'bleu']) {
      expect(textScores(right, gold)[metric], metric).toBeGreaterThan(0.1)
      expect(textScores(wrong, gold)[metric], metric).toBe(0)
    }
  })

  test("ignore a script's punctuation and full-width forms", () => {
    expect(textScores('“图书馆”。', '图书馆')).toMatchObject({ f1: 1, f1Mem0: 1, bleu: 1 })
    expect(textScores('ＡＢＣ１２', 'abc12').f1).toBe(1)
  })

  test('leave English punctuation as upstream does', () => {
    expect(f1Tokens('“Pi” π — it’s')).toEqual(['“pi”', 'π', '—', 'it’'])
  })

  test("follow LoCoMo's rules for lists and abstentions in a translation", () => {
    expect(officialF1({ category: 'multi-hop', gold: '游泳、跑步' }, '跑步，游泳，画画')).toBe(1)
    expect(officialF1({ category: 'adversarial', gold: null }, '没有相关信息。')).toBe(1)
    expect(officialF1({ category: 'adversarial', gold: null }, '她去了上海。')).toBe(0)
  })
})

test.each([
  ['Chinese', '我每天早上喝茶。', '我的哥哥是医生。', '我的茶是什么？'],
  ['Japanese', '新しいカメラを買いました。', '私の兄は医者です。', '私のカメラは？'],
  ['Korean', '고양이를 입양했어요.', '형은 의사예요.', '고양이는 어디에 있나요?'],
  ['Korean, with one syllable', '차를 샀어요.', '형은 의사예요.', '차는 무슨 색이에요?'],
  ['Thai', 'แมวของฉันชื่อมะลิ', 'พี่ชายเป็นหมอ', 'แมวชื่ออะไร'],
  ['Lao', 'ຂ້ອຍມີແມວ', 'ອ້າຍເປັນຄູ', 'ແມວຢູ່ໃສ'],
])('bm25 finds the turn in %s', (_, fact, other, question) => {
  const index = createIndex()
  for (const text of [other, fact, other]) index.add(text)
  expect(index.search(question, 1)).toMatchObject([{ document: 1 }])
})

test('a Korean noun gives the same terms with any particle', () => {
  for (const form of ['사과를', '사과는', '사과에서도']) expect(terms(form)).toEqual(terms('사과'))
})

test('the extractive answerer finds a Chinese sentence, and dates it when asked', () => {
  const text = `${'天气很好。'.repeat(100)}我买了相机。`
  const memories = [{ text, time: '2024-03-16T06:30:00.000+08:00' }]
  expect(extractAnswer('什么时候买的相机？', memories, true)).toBe('16 March 2024: 我买了相机。')
})
