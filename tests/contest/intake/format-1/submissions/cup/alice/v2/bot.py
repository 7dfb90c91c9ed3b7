from referee import sdk

sdk.run(lambda turn: turn.legal[0])
