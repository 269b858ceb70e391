"""A thermostat with a noisy sensor, as an active-inference machine with exact beliefs."""

from exactprob import Channel
from exactprob.poly import active_inference_machine

thermostat = active_inference_machine(
    action=Channel({"cold": "1|heat>", "warm": "1|rest>"}),
    sensing=Channel({"cold": "4/5|low> + 1/5|high>", "warm": "1/5|low> + 4/5|high>"}),
    dynamics=Channel(
        {
            ("cold", "heat"): "1/4|cold> + 3/4|warm>",
            ("cold", "rest"): "1|cold>",
            ("warm", "heat"): "1|warm>",
            ("warm", "rest"): "1/4|cold> + 3/4|warm>",
        }
    ),
)

print(thermostat.interface)
print(thermostat.trace("1/2|cold> + 1/2|warm>", ["low", "high", "low", "low"]))
