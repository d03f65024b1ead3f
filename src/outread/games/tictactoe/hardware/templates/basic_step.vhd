-- The paper's basic step, with no clock. It plays as `hamming-basic` does, and can be beaten.

library ieee;
use ieee.std_logic_1164.all;
use ieee.numeric_std.all;
use work.hamming_network.all;

entity basic_step is
  port (
    own, rival : in  cell_set;
    move       : out unsigned(3 downto 0)  -- 1 to 9, or 0 on a full board
  );
end entity;

architecture rtl of basic_step is
begin
  process (all)
    variable own_net, rival_net, own_count, rival_count : levels;
    variable strongest : integer range -1 to level'high;
    variable chosen    : cell_set;
  begin
    own_net     := net(own);
    rival_net   := net(rival);
    own_count   := marks_on_lines(own_net, own);
    rival_count := marks_on_lines(rival_net, rival);

    -- If no neuron gives a move, any cell will do.
    strongest := -1;
    chosen    := not NO_CELLS;
    -- Rule 2: block a line on which the rival lacks one mark.
    for n in neuron loop
      if rival_count(n) = 2 and own_count(n) = 0 and rival_net(n) > strongest then
        strongest := rival_net(n);
        chosen    := line_of(n);
      end if;
    end loop;
    -- Rule 3: build on a line that the rival has no mark on.
    for n in neuron loop
      if rival_count(n) = 0 and own_net(n) > strongest then
        strongest := own_net(n);
        chosen    := line_of(n);
      end if;
    end loop;

    move <= to_unsigned(first_of(chosen and not (own or rival)), move'length);
  end process;
end architecture;
