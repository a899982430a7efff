name: review
description: Has the uncommitted change read and tested, both at once.
members: [reviewer, tester]
