# The value types that both schemas use.
text: {type: [string, number, boolean]}
count: {type: integer, minimum: 1}
duration:
  anyOf:
    - {type: string, pattern: '^[0-9.]+([eE][-+]?[0-9]+)? *(us|ms|s|m|min|h)$'}
    - {const: 0}
  examples: [250ms, 2s, 5min]
percentage: {type: string, pattern: '^[0-9.]+([eE][-+]?[0-9]+)? *%$', examples: [5%]}
share: {anyOf: [{type: number, minimum: 0}, {$is: percentage}]}
