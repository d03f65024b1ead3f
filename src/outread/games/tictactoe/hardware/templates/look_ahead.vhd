-- A player that never loses: one network, and a stack on which it looks $plies moves ahead.
-- It scores moves as `hamming` does, and takes the first of the best.
--
-- Hold `reset` over a rising edge once. While `ready` is high, a rising edge with `start` high
-- takes in `own` and `rival`. When `ready` is high again, `move` holds the answer.

library ieee;
use ieee.std_logic_1164.all;
use ieee.numeric_std.all;
use work.hamming_network.all;

entity look_ahead is
  port (
    clock, reset, start : in  std_logic;
    own, rival          : in  cell_set;
    ready               : out std_logic;
    move                : out unsigned(3 downto 0)  -- 1 to 9, or 0 on a full board
  );
end entity;

architecture rtl of look_ahead is
  constant PLIES : positive := $plies;
  constant WIN   : positive := $win;
  subtype score is integer range -(WIN + PLIES) to WIN + PLIES;

  type frame is record
    untried : cell_set;
    trying  : cell_number;
    best    : score;
  end record;
  type frames is array (1 to PLIES) of frame;
  type phases is (idle, visit, try_next, take_back);

  signal phase         : phases;
  signal stack         : frames;
  signal plies_left    : natural range 0 to PLIES;
  signal value         : score;  -- of the position just left, to its side to move
  signal mover, other  : cell_set;
  signal free          : cell_set;
  signal wins, threats : cell_set;
  signal lead          : score;

  function only(cell : cell_number) return cell_set is
    variable cells : cell_set := NO_CELLS;
  begin
    for each in cell_set'range loop
      if each = cell then
        cells(each) := '1';
      end if;
    end loop;
    return cells;
  end function;
begin
  ready <= '1' when phase = idle else '0';
  free  <= not (mover or other);

  network : process (mover, other)
    variable mover_net, other_net, mover_count, other_count : levels;
    variable won, lost : cell_set;
    variable sum       : score;
  begin
    mover_net   := net(mover);
    other_net   := net(other);
    mover_count := marks_on_lines(mover_net, mover);
    other_count := marks_on_lines(other_net, other);
    won  := NO_CELLS;
    lost := NO_CELLS;
    sum  := 0;
    for n in neuron loop
      if mover_count(n) = 2 then
        won := won or line_of(n);
      end if;
      if other_count(n) = 2 then
        lost := lost or line_of(n);
      end if;
      sum := sum + mover_net(n) - other_net(n);
    end loop;
    wins    <= won and not (mover or other);
    threats <= lost and not (mover or other);
    lead    <= sum;
  end process;

  search : process (clock)
    variable cell : cell_number;
  begin
    if rising_edge(clock) then
      case phase is
        when idle =>
          if start = '1' then
            mover      <= own;
            other      <= rival;
            plies_left <= PLIES;
            phase      <= visit;
          end if;

        when visit =>
          phase <= take_back;
          if plies_left = PLIES and (wins /= NO_CELLS or free = NO_CELLS) then
            move  <= to_unsigned(first_of(wins), move'length);
            phase <= idle;
          elsif wins /= NO_CELLS then
            value <= WIN + plies_left;
          elsif plies_left < PLIES and threats /= only(first_of(threats)) then
            value <= -(WIN + plies_left - 1);  -- Two threats cannot both be blocked.
          elsif plies_left = 0 then
            value <= lead;
          elsif free = NO_CELLS then
            value <= 0;
          else
            if threats /= NO_CELLS then
              stack(plies_left).untried <= threats;
            else
              stack(plies_left).untried <= free;
            end if;
            stack(plies_left).best <= score'low;
            phase <= try_next;
          end if;

        when try_next =>
          cell := first_of(stack(plies_left).untried);
          if cell /= 0 then
            stack(plies_left).untried <= stack(plies_left).untried and not only(cell);
            stack(plies_left).trying  <= cell;
            mover      <= other;
            other      <= mover or only(cell);
            plies_left <= plies_left - 1;
            phase      <= visit;
          elsif plies_left = PLIES then
            phase <= idle;
          else
            value <= stack(plies_left).best;
            phase <= take_back;
          end if;

        when take_back =>
          cell := stack(plies_left + 1).trying;
          if -value > stack(plies_left + 1).best then
            stack(plies_left + 1).best <= -value;
            if plies_left + 1 = PLIES then
              move <= to_unsigned(cell, move'length);
            end if;
          end if;
          mover      <= other and not only(cell);
          other      <= mover;
          plies_left <= plies_left + 1;
          phase      <= try_next;
      end case;

      if reset = '1' then
        phase <= idle;
        move  <= (others => '0');
      end if;
    end if;
  end process;
end architecture;
