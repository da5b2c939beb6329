"""The server's parameters under the server's names, with the defaults of rcssserver 19.

Recordings depend on the names and order of the fields.
"""

from typing import Annotated

from learning.records import Array, Record

PLAYER_TYPE_COUNT = 18


class ServerParams(Record):
    """The values of `server_param` and `player_param` that affect play."""

    ball_size: float = 0.085
    ball_decay: float = 0.94
    ball_rand: float = 0.05
    ball_speed_max: float = 3.0
    ball_accel_max: float = 2.7
    ball_stuck_area: float = 3.0
    goal_width: float = 14.02

    player_rand: float = 0.1
    player_accel_max: float = 1.0
    max_dash_power: float = 100.0
    side_dash_rate: float = 0.4
    back_dash_rate: float = 0.7
    dash_angle_step: float = 1.0
    maxpower: float = 100.0
    maxmoment: float = 180.0
    maxneckang: float = 90.0
    maxneckmoment: float = 180.0

    stamina_max: float = 8000.0
    stamina_capacity: float = 130600.0
    recover_init: float = 1.0
    recover_dec_thr: float = 0.3
    recover_dec: float = 0.002
    recover_min: float = 0.5
    effort_dec_thr: float = 0.3
    effort_dec: float = 0.005
    effort_inc_thr: float = 0.6
    effort_inc: float = 0.01

    tackle_dist: float = 2.0
    tackle_width: float = 1.25
    tackle_exponent: float = 6.0
    tackle_cycles: int = 10
    tackle_power_rate: float = 0.027
    tackle_rand_factor: float = 2.0
    max_tackle_power: float = 100.0
    foul_exponent: float = 10.0
    foul_cycles: int = 5

    catchable_area_l: float = 1.2
    catchable_area_w: float = 1.0
    catch_probability: float = 1.0
    max_catch_angle: float = 90.0
    catch_ban_cycle: int = 5
    goalie_max_moves: int = 2

    visible_distance: float = 3.0
    quantize_step: float = 0.1
    quantize_step_l: float = 0.01
    audio_cut_dist: float = 50.0
    say_msg_size: int = 10
    point_to_ban: int = 5
    point_to_duration: int = 20

    half_time: int = 300  # seconds
    extra_half_time: int = 100
    nr_normal_halfs: int = 2
    nr_extra_halfs: int = 2
    penalty_shoot_outs: bool = True
    drop_ball_time: int = 100
    use_offside: bool = True
    offside_active_area_size: float = 2.5
    back_passes: bool = True
    free_kick_faults: bool = True
    pen_dist_x: float = 42.5
    pen_max_goalie_dist_x: float = 14.0
    pen_taken_wait: int = 150

    clang_win_size: int = 300
    clang_advice_win: int = 1
    clang_info_win: int = 1
    clang_define_win: int = 1
    clang_mess_delay: int = 50
    say_coach_cnt_max: int = 128
    say_coach_msg_size: int = 128
    pt_max: int = 1
    subs_max: int = 3

    simulator_step: int = 100  # milliseconds
    slow_down_factor: int = 1
    synch_mode: bool = False
    fullstate_l: bool = False
    fullstate_r: bool = False


class PlayerType(Record):
    """A `player_type` message. The defaults are those of type 0."""

    player_speed_max: float = 1.05
    stamina_inc_max: float = 45.0
    player_decay: float = 0.4
    inertia_moment: float = 5.0
    dash_power_rate: float = 0.006
    player_size: float = 0.3
    kickable_margin: float = 0.7
    kick_rand: float = 0.1
    extra_stamina: float = 50.0
    effort_max: float = 1.0
    effort_min: float = 0.6
    kick_power_rate: float = 0.027
    foul_detect_probability: float = 0.5
    catchable_area_l_stretch: float = 1.0
    dist_noise_rate: float = 0.0125
    focus_dist_noise_rate: float = 0.0125
    land_dist_noise_rate: float = 0.00125
    land_focus_dist_noise_rate: float = 0.00125


class Params(Record):
    """All parameters that the server sends after `init`. `types` is indexed by type id."""

    server: ServerParams
    types: Annotated[Array[PlayerType], PLAYER_TYPE_COUNT]
