faults: [{code: '*', model: [relational, constant]}]
