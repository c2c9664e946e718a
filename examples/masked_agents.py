"""One round in the PettingZoo environment, with agents that pick among the legal actions."""

from queens import Variant, rl

env = rl.env(Variant.partnership(), episode="round")
env.reset(seed=1)
for agent in env.agent_iter():
    observation, reward, terminated, truncated, _ = env.last()
    if terminated or truncated:
        print(f"{agent}: {reward:+.2f}")
        env.step(None)
    else:
        env.step(env.action_space(agent).sample(observation["action_mask"]))
env.close()
