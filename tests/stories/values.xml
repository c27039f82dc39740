<var name="whole" value="7"/>
<var name="part" value="2" type="float"/>
<var name="이름" value="미나"/>
<var name="quest.done" value="TRUE"/>
<var name="code" value="007" type="string"/>
<function name="echo" returns="string"><param name="text"/><param name="times" type="float" default="1"/></function>
<function name="roll" returns="int"/>

<block id="sums">
  <say>{1 + 2 * 3} {(1 + 2) * 3} {10 - 2 - 3} {whole / 2} {-whole / 2} {whole % 4} {whole / part} {-9223372036854775808}</say>
  <say>{part} {part / 8} {1e3} {-0.0} {5.5 % 2} {min(1, 0.5)} {max(3, 4)} {clamp(12, 0, 10)} {abs(-3)}</say>
  <say>{floor(-1.5)} {ceil(1.2)} {round(2.5)} {int(-1.9)} {int(true)} {float(1) / 4} {sqrt(16)} {pow(2, 10)} {sin(0)} {cos(0)}</say>
  <say>{1 lt 2} {2 &lt;= 1} {2 > 1} {1 GE 1.0} {1 == 1.0} {'a' != "a"} {not 1 == 2} {true or false and false} {quest.done}</say>
  <set var="이름" to="이름 + ' ' + string(whole)"/>
  <set var="part" to="whole"/>
  <say>{이름}, {part / 2}, {code}, {{braces}}, {'}'}</say>
  <say who="{이름}?">{'two
  lines'}</say>
  <!-- The right side is only asked for when it matters. -->
  <say>{false and roll() == 1} {true or roll() == 1} {roll() * 10 + roll()}</say>
  <say>before {echo('in ' + echo(이름, 2))} after</say>
</block>
