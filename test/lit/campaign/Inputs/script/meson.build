project('script', 'c')
check = executable('check', 'check.c')
test('one', check, args: 'one')
test('two', check, args: 'two')
