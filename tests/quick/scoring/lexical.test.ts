import { expect, test } from 'vitest'
import { lexicalLabel, lexicalScore } from '../../../src/scoring/lexical.ts'

const isRight = (gold, answer) => lexicalLabel({ gold }, answer).correct

test.each([
  ['$1,200', 'It cost 1200 dollars.'],
  ['1200', '1 200'],
  ['1.200,50 €', '€1,200.5'],
  ['120000', '₹1,20,000'],
  ['3.5', '3,5'],
  ['0.5', '.50'],
  ['-5', 'It fell to −5.'],
  ['-5 degrees', 'minus five degrees'],
  ['3', 'Three.'],
  ['21', 'twenty-one'],
  ['2,305', 'two thousand three hundred and five'],
  ['1.2 million', '1,200,000'],
  ['$5k', '$5,000'],
  ['$1.2M', '$1,200,000'],
  ['£2bn', '2 billion'],
  ['5', '3-5'],
  ['19', 'COVID-19'],
  ['12', '१२'],
  ['25', '２５'],
  ['3只', '三只猫'],
  ['12000', '一万二千元'],
  ['30000', '3万円'],
  ['2:30 pm', 'at 14:30'],
  ['4 June 2024', 'June 4th, 2024'],
  ['4 June 2024', '2024-06-04'],
  ['4 June 2024', '2024-06-04T10:00'],
  ['4 June 2024', '04/06/2024'],
  ['4 June 2024', '6/4/2024'],
  ['4 June 2024', 'Jun 4'],
  ['4 June 2024', '2024年6月4日'],
  ['2024年6月4日', '二〇二四年六月四日'],
  ['2024년 6월 4일', '4 de junio de 2024'],
  ['4 июня 2024', '4. Juni 2024'],
  ['June 2024', 'On 19 June 2024'],
  ['2024', 'On 19 June 2024'],
  ['4 June 2024', 'Booked on 1 May 2024, for 4 June 2024'],
  ['3 cats and a dog', 'A dog and cats, since 2021'],
  ['one of the red kites', '2 red kites'],
  ['The week before 16 May 2024', 'That week, on 9 May 2024'],
  ['She saw another one at the fair', 'She saw another at the fair, 2 stalls down'],
  ['5个', '房间号是12，5个人住'],
  ['น้ำ', 'ฉันดื่มน้ำ'],
  ['10:30', '10:30 pm'],
  ['10:30 pm', '10:30'],
  ['1/2', '0.5'],
  ['June 4-6, 2024', '4 to 6 June 2024'],
  ['Both', 'both of them'],
  ['茶', '我们在喝茶。'],
  ['서울', '서울에서 살아요.'],
  ['개', '개를 키워요.'],
  ['สีส้ม', 'จักรยานของฉันสีส้ม'],
])('the lexical judge takes the gold %s in: %s', (gold, answer) => {
  expect(isRight(gold, answer)).toBe(true)
})

test.each([
  ['-5', '5'],
  ['5', '-5'],
  ['-$40', '$40'],
  ['-5 degrees Celsius', '5 degrees Celsius'],
  ['3.5', '5.3'],
  ['5', '0.5'],
  ['200', '1,200'],
  ['1.2', '1.2 million'],
  ['$5M', '$5'],
  ['1.2.3', '1.3.2'],
  ['12345678901234567890', '12345678901234567891'],
  ['3 red kites', 'two red kites'],
  ['one red kite', 'two red kites'],
  ['1/2', '2/1'],
  ['09:30', '9:30 pm'],
  ['3 am', '3 pm'],
  ['10:30', '30:10'],
  ['4 June 2024', '19 June 2024'],
  ['4 June 2024', '4 July 2024'],
  ['4 June 2024', 'June 4, 2023'],
  ['4 June 2024', '2024-04-06'],
  ['4 June 2024', '4 July 2024 or 19 June 2024'],
  ['The week before 16 May 2024', 'The week before 30 May 2024'],
  ['4 juin 2024', '4 juillet 2024'],
  ['2024年6月4日', '2024年4月6日'],
  ['The Lisbon trip in 2022', 'The Lisbon trip in June 2023'],
  ['北京大学', '南京大学'],
  ['김민수', '김민지입니다'],
])('the lexical judge does not take the gold %s in: %s', (gold, answer) => {
  expect(isRight(gold, answer)).toBe(false)
})

test('a nugget with another number earns nothing, and the reason says why', () => {
  expect(lexicalScore('The rent is $900 a month', 'The rent is $950 a month')).toEqual({
    score: 0,
    reason: "The answer's number or date is not the nugget's.",
  })
})

test.each([
  ['对话中没有提到。', true],
  ['その情報はありません。', true],
  ['알 수 없습니다.', true],
  ['Об этом нет информации.', true],
  ['No hay información.', true],
  ['她没有猫。', false],
  ['Нет, она живёт в Казани.', false],
])('whether %s abstains', (answer, abstains) => {
  expect(lexicalLabel({ gold: null, unanswerable: true }, answer).correct).toBe(abstains)
})
